use crate::Kind;

/// By the kind's number: the first bit of its count in [`Hand::code`], and the most that fits there.
const FIELDS: [(u32, u8); 8] =
    [(0, 0), (0, 31), (8, 7), (12, 7), (16, 7), (20, 3), (24, 3), (28, 7)];

/// The pieces that one side holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hand(pub(crate) [u8; 8]);

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum HandError {
    #[error("a hand cannot hold a {0}")]
    Kind(Kind),
    #[error("a hand holds from 0 to {most} {kind}s, not {count}")]
    Count { kind: Kind, count: i64, most: u8 },
}

impl Hand {
    #[inline]
    pub fn count(self, kind: Kind) -> Result<u8, HandError> {
        self.0.get(kind as usize).copied().ok_or(HandError::Kind(kind))
    }

    /// A negative amount takes pieces away.
    #[inline]
    pub fn add(&mut self, kind: Kind, amount: i64) -> Result<(), HandError> {
        let count = amount.saturating_add(self.count(kind)?.into());
        let most = FIELDS[kind as usize].1;
        let fitting = u8::try_from(count).ok().filter(|&count| count <= most);
        self.0[kind as usize] = fitting.ok_or(HandError::Count { kind, count, most })?;
        Ok(())
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self == Hand::default()
    }

    /// `None` if a bit is set that belongs to no count.
    pub fn from_code(code: u32) -> Option<Hand> {
        Some(Hand(FIELDS.map(|(place, most)| (code >> place) as u8 & most)))
            .filter(|hand| hand.code() == code)
    }

    /// The counts in one word, as YaneuraOu and rsshogi lay them out.
    #[inline]
    pub fn code(self) -> u32 {
        let fields = self.0.into_iter().zip(FIELDS);
        fields.map(|(count, (place, most))| u32::from(count.min(most)) << place).sum()
    }
}
