use std::sync::OnceLock;

use super::Class;

/// What a stone on an empty point would make along all four lines together, weakest first.
///
/// For Black in renju, the `Suspect` kinds stand in for every kind with two open threes: only
/// [`Board::is_forbidden`](super::Board::is_forbidden) can tell whether the threes are real.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Threat {
    None,
    OpenTwo,
    ClosedThree,
    /// Two lines, each an open two or a closed three.
    DoubleTwo,
    OpenThree,
    /// An open three, and an open two or a closed three.
    OpenThreePlus,
    /// An overline or a double four, for Black in renju.
    Foul,
    SuspectThree,
    DoubleThree,
    SuspectFour,
    Four,
    /// A four, and an open two or a closed three.
    FourPlus,
    FourThree,
    /// An open four or two fours: the next move makes five.
    OpenFour,
    Five,
}

/// The threat of every four classes, packed four bits each.
pub(super) type ThreatTable = [Threat; 1 << 16];

impl Threat {
    pub const COUNT: usize = Threat::Five as usize + 1;

    /// Whether the stone would make a four or a five.
    #[inline]
    pub fn is_forcing(self) -> bool {
        self >= Threat::SuspectFour
    }

    pub(super) fn table(restricted: bool) -> &'static ThreatTable {
        static TABLES: [OnceLock<Box<ThreatTable>>; 2] = [const { OnceLock::new() }; 2];
        TABLES[usize::from(restricted)].get_or_init(|| {
            let threats = (0..=u16::MAX).map(|packed| Threat::of(unpack(packed), restricted));
            threats.collect::<Box<[_]>>().try_into().expect("one threat for each 16-bit code")
        })
    }

    fn of(classes: [Class; 4], restricted: bool) -> Threat {
        let mut counts = [0u8; Class::ALL.len()];
        classes.into_iter().for_each(|class| counts[class as usize] += 1);
        let count = |class: Class| counts[class as usize];
        let fours = count(Class::Four) + count(Class::OpenFour);
        let threes = count(Class::OpenThree);
        let extras = count(Class::OpenTwo) + count(Class::ClosedThree);
        match (fours, threes, extras) {
            _ if count(Class::Five) > 0 => Threat::Five,
            _ if restricted && (count(Class::Foul) > 0 || fours > 1) => Threat::Foul,
            (1, 2.., _) if restricted => Threat::SuspectFour,
            (0, 2.., _) if restricted => Threat::SuspectThree,
            _ if fours > 1 || count(Class::OpenFour) > 0 => Threat::OpenFour,
            (1.., 1.., _) => Threat::FourThree,
            (1.., 0, 1..) => Threat::FourPlus,
            (1.., 0, 0) => Threat::Four,
            (0, 2.., _) => Threat::DoubleThree,
            (0, 1, 1..) => Threat::OpenThreePlus,
            (0, 1, 0) => Threat::OpenThree,
            (0, 0, 2..) => Threat::DoubleTwo,
            _ if count(Class::ClosedThree) > 0 => Threat::ClosedThree,
            (0, 0, 1) => Threat::OpenTwo,
            (0, 0, 0) => Threat::None,
        }
    }
}

#[inline]
pub(super) fn unpack(packed: u16) -> [Class; 4] {
    let class = |code: u16| Class::ALL.get(usize::from(code)).copied().unwrap_or(Class::Dead);
    std::array::from_fn(|direction| class(packed >> (4 * direction) & 15))
}
