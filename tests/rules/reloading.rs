//! A file that changes while the game runs.

use std::fs::{self, File};

use fsm::RuleFile;

use crate::{Check, GOOD, GuardStateId, edited, in_sections, parse};

type GuardFile = RuleFile<GuardStateId, Check>;

#[test]
fn a_good_save_replaces_the_rules_and_a_bad_one_keeps_them() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("guard.toml");
    fs::write(&path, GOOD).unwrap();
    let mut file = GuardFile::open(&path).unwrap();
    assert_eq!(file.reload(), Ok(false));

    // As long as the first, and saved within the same moment.
    let second = edited("12.5", "13.5");
    fs::write(&path, &second).unwrap();
    assert_eq!(file.reload(), Ok(true));

    let saves: [(&dyn Fn() -> _, _); 4] = [
        (&|| fs::write(&path, edited("Far", "Fra")), "unknown condition `Fra`"),
        (&|| fs::write(&path, ""), "is the file complete?"),
        (&|| File::create(&path)?.set_len(1 << 30), "larger than the limit"),
        (&|| fs::remove_file(&path), "cannot read the file"),
    ];
    for (save, complaint) in saves {
        save().unwrap();
        let error = file.reload().unwrap_err();
        assert!(error.file == path && error.to_string().contains(complaint), "{error}");
        assert_eq!((file.reload(), file.error()), (Ok(false), Some(&error)));
        assert_eq!(*file, parse(&second).unwrap());
    }

    fs::write(&path, GOOD).unwrap();
    assert_eq!((file.reload(), file.error()), (Ok(true), None));
    assert_eq!(*file, parse(GOOD).unwrap());
}

#[test]
fn a_file_that_is_cut_anywhere_is_refused() {
    for text in [GOOD, &in_sections()] {
        for length in 0..text.trim_end().len() {
            assert!(parse(&text.as_bytes()[..length]).is_err(), "cut after {length} bytes");
        }
    }
}
