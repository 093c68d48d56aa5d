//! All that the code in a generated chart does. It is cheap, so that the machine's own cost shows.

/// A checksum that depends on every call and on their order.
#[derive(Default)]
pub struct Log {
    pub sum: u64,
}

#[derive(Debug)]
pub enum Fault {
    Minor,
    Major,
}

impl Log {
    #[inline]
    pub fn add(&mut self, value: u64) {
        self.sum = self.sum.rotate_left(5).wrapping_add(value);
    }

    #[inline]
    pub fn flip(&mut self, value: u64) {
        self.sum = (self.sum ^ value).rotate_left(11);
    }

    #[inline]
    pub fn subtract(&mut self, value: u64) {
        self.sum = value.wrapping_sub(self.sum.swap_bytes());
    }

    /// Fails one time in 128.
    #[inline]
    pub fn check(&self) -> Result<(), Fault> {
        match self.sum as u8 {
            0 => Err(Fault::Minor),
            1 => Err(Fault::Major),
            _ => Ok(()),
        }
    }

    /// Is ready at once, though the optimiser cannot know it.
    #[inline]
    pub async fn flush(&mut self) {
        if std::hint::black_box(false) {
            std::future::pending::<()>().await;
        }
    }
}
