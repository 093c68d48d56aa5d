#!/usr/bin/env python3
"""Opens chart.rs in a real rust-analyzer and checks what docs/editor.md promises.

In the places below, `|` is the cursor and the text around it occurs once in chart.rs.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True
from client import Client, Refusal

HERE = Path(__file__).resolve().parent
REPOSITORY = HERE.parent.parent
CHART = (HERE / "chart.rs").read_text()
GAP = "// Half-typed rules go here."

HOVERS = [
    ("when bo|dy.health", "body: &mut Body"),
    ("*tar|get, dt", "target: &mut u8"),
    ("*target, d|t", "dt: f32"),
    ("*rou|nds -= 1", "rounds: &mut u32"),
    ("-= dam|age", "damage: u32"),
    ("Chase(ene|my", "enemy: u8"),
    ("= *gai|ned", "gained: &mut u32"),
    ("body.se|es(8.0)", "fn sees"),
    ("=> Pat|rol", "Walks the wall."),
]
DEFINITIONS = [
    ("when bo|dy.health", "context |body"),
    ("*tar|get, dt", "Chase(|target"),
    ("*target, d|t", "clock |dt"),
    ("*rou|nds -= 1", "let |rounds"),
    ("*maga|zine", "Guard(|magazine"),
    ("-= dam|age", "on Hit { |damage"),
    ("Chase(ene|my", "Some(|enemy"),
    ("body.se|es(8.0)", "fn |sees"),
    ("=> De|ad", "final |Dead"),
    ("=> Cha|se(", "state |Chase"),
    ("=> Res|ume", "history |Resume"),
    ("Halt => Id|le", "state |Idle { on"),
    ("Gun::Id|le", "state |Idle { when"),
    ("active!(Cha|se)", "state |Chase"),
    ("done Emp|ty", "final |Empty"),
    ("on Hi|t", "events { |Hit"),
    ("raise!(Ha|lt)", "signals { |Halt"),
    ("GuardEvent::Hi|t", "events { |Hit"),
    ("GuardStateId::Pat|rol", "state |Patrol"),
    ("chase.tar|get", "Chase(|target"),
]
# The place, and the lines on which the word must stay as it is.
RENAMES = [
    ("context bo|dy", []),
    ("when bo|dy.health", []),
    ("*target, d|t", []),
    ("let rou|nds", []),
    ("*rou|nds -= 1", []),
    ("Chase(tar|get", []),
    ("*tar|get, dt", ["chase.target"]),
    ("Chase(ene|my", []),
    ("-= dam|age", ["events {", "GuardEvent::Hit"]),
    ("state Pat|rol", []),
    ("=> Fir|ing", []),
    ("=> Res|ume", []),
    ("Gun::Id|le", ["Halt => Idle", "state Idle { on"]),
    ("on Rec|all => Resume", []),
]
# What is replaced, what is typed instead, and what must be offered.
COMPLETIONS = [
    ("enter { }", "enter { | }", ["body", "magazine"]),
    ("enter { }", "enter { body.| }", ["health", "sees"]),
    ("*rounds -= 1", "*rou|", ["rounds"]),
    ("-= damage", "-= dam|", ["damage"]),
    ("-= damage", "-= damage.|", ["saturating_sub"]),
    ("on Hit { damage }", "on Hit { d| }", ["damage"]),
    ("Chase(enemy, 0)", "Chase(enemy.|, 0)", ["pow"]),
    ("Chase(enemy, 0)", "Chase(enemy.|)", ["pow"]),
    ("raise!(Halt)", "raise!(H|)", ["Halt", "Hit"]),
    (GAP, "when body.|", ["health"]),
    (GAP, "when body.| => Patrol;", ["health"]),
    (GAP, "when t|", ["target", "tries"]),
    (GAP, "on Hit { damage } if damage.|", ["pow"]),
    (GAP, "on Hit { damage } do { body.| }", ["health"]),
    (GAP, "on R|", ["Recall", "Halt"]),
    (GAP, "on Recall => P|", ["Patrol", "Idle", "Resume"]),
    (GAP, "let left: u8 = tries.|", ["pow"]),
]
HALF_TYPED = [
    "wh", "when", "when body.", "when body.health >", "when let Some()", "on", "on Hit {}", "on Hit =",
    "on Hit =>", "on Hit => Pat", "on Hit => Patrol do", "on Hit => match", "after", "after 1s if",
    "let", "let left:", "let left: u8 =", "state", "exit", "exit { body. }", "exit { if }", "#[allow]",
]


def place(marked, text=CHART):
    plain = marked.replace("|", "")
    assert text.count(plain) == 1, f"`{plain}` must occur once"
    return text.index(plain) + marked.index("|")


def hover(client, marked, wanted, text=CHART):
    client.show(text)
    shown = client.ask("hover", place(marked, text))
    return None if wanted in json.dumps(shown) else shown or "nothing"


def definition(client, marked, wanted, text=CHART):
    client.show(text)
    found = {client.offset(each["range"]["start"]) for each in client.ask("definition", place(marked, text)) or []}
    return None if found == {place(wanted, text)} else [text[at : at + 20] for at in found] or "nothing"


def rename(client, marked, kept):
    client.show(CHART)
    at = place(marked)
    old = next(word[0] for word in re.finditer(r"\w+", CHART) if word.start() <= at <= word.end())
    new = old + "2"
    renamed = CHART
    [change] = client.ask("rename", at, newName=new)["documentChanges"]
    edits = change["edits"]
    spans = [(client.offset(edit["range"]["start"]), client.offset(edit["range"]["end"]), edit["newText"]) for edit in edits]
    for start, end, text in sorted(spans, reverse=True):
        renamed = renamed[:start] + text + renamed[end:]
    for before, after in zip(CHART.splitlines(), renamed.splitlines()):
        wanted = before if any(line in before for line in kept) else re.sub(rf"\b{old}\b", new, before)
        # A renamed binding keeps the name of its field.
        if after.replace(f"{{ {old}: {new} }}", f"{{ {new} }}") != wanted:
            return after.strip()
    return None


def completion(client, old, typed, wanted):
    start = place("|" + old)
    client.show(CHART.replace(old, typed.replace("|", "")))
    reply = client.ask("completion", start + typed.index("|"))
    offered = {item["filterText"] for item in reply["items"]} if reply else set()
    return None if offered.issuperset(wanted) else sorted(offered)[:12] or "nothing"


def complaints(client, text):
    client.show(text)
    found = client.ask("diagnostic")["items"]
    return [(each["range"]["start"]["line"], each["message"]) for each in found]


def whole_chart(client):
    return complaints(client, CHART) or None


def half_typed(client, typed):
    """No line but its own and the next gets an error, and all else still works."""
    text = CHART.replace(GAP, typed)
    line = CHART[: CHART.index(GAP)].count("\n")
    found = complaints(client, text)
    return (
        [each for each in found if each[0] not in (line, line + 1)]
        or hover(client, "let out|come", "outcome: Outcome", text)
        or hover(client, "let cha|sed", "chased: Option<u8>", text)
        or hover(client, "*tar|get, dt", "target: &mut u8", text)
        or hover(client, "*rou|nds -= 1", "rounds: &mut u32", text)
        or definition(client, "=> Fir|ing", "state |Firing", text)
    )


def write_crate(root, from_git):
    source = f'path = "{REPOSITORY.as_posix()}"'
    if from_git:
        commit = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=REPOSITORY, text=True).strip()
        source = f'git = "{REPOSITORY.as_uri()}", rev = "{commit}"'
    manifest = f'[package]\nname = "guard"\nedition = "2024"\n[dependencies]\nfsm-dsl = {{ {source} }}\n'
    (root / "Cargo.toml").write_text(manifest)
    (root / "src").mkdir()
    return Path(shutil.copy(HERE / "chart.rs", root / "src/main.rs"))


def main():
    options = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    options.add_argument("--server", default="rust-analyzer", help="the program to run")
    options.add_argument("--git", action="store_true", help="depend on the last commit, as on a git dependency")
    options = options.parse_args()
    os.environ.setdefault("CARGO_TARGET_DIR", str(REPOSITORY / "target/editor"))
    checks = [(whole_chart, ())]
    for check, cases in [(hover, HOVERS), (definition, DEFINITIONS), (rename, RENAMES), (completion, COMPLETIONS)]:
        checks += [(check, case) for case in cases]
    checks += [(half_typed, (typed,)) for typed in HALF_TYPED]

    failed = 0
    with tempfile.TemporaryDirectory(prefix="guard") as folder:
        root = Path(folder).resolve()
        client = Client(options.server, root, write_crate(root, options.git))
        for check, case in checks:
            try:
                wrong = check(client, *case)
            except Refusal as refusal:
                wrong = f"the refusal {refusal}"
            if wrong:
                failed += 1
                print(f"FAILED {check.__name__}{case}: got {wrong}", flush=True)
        client.close()
    print(f"{len(checks) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
