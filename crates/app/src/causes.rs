//! The other crates' errors as refusals, each with the kind and values that a page needs to word it.

use kifune_gomoku::{self as gomoku, MoveError, PositionError, StepError, UnfitOpening};
use kifune_gomoku_engine::SearchError;
use kifune_gomoku_engine::analysis::AnalysisError;
use kifune_hex::{self as hex, IllegalMove};
use kifune_records::typed::MovesError;
use kifune_records::{Fault, Location, MAX_DEPTH, ReadError, WriteError};

use crate::error::{ApiError, Code};

impl From<MoveError> for ApiError {
    fn from(cause: MoveError) -> ApiError {
        let refusal = Code::IllegalMove.because(cause);
        match cause {
            MoveError::OffBoard(point, _) => refusal.kind("off_board").with("point", point),
            MoveError::Occupied(point) => refusal.kind("occupied").with("point", point),
            MoveError::GameOver(_) => refusal.kind("already_over"),
        }
    }
}

impl From<StepError> for ApiError {
    fn from(cause: StepError) -> ApiError {
        let refusal = Code::IllegalMove.because(cause);
        match cause {
            StepError::Move(cause) => cause.into(),
            StepError::OutsideZone { point, .. } => {
                refusal.kind("not_in_zone").with("point", point)
            }
            StepError::Count { most, .. } => refusal.kind("bad_count").with("most", most),
            StepError::Repeated(point) => refusal.kind("offered").with("point", point),
            StepError::Symmetric { point, offer } => {
                refusal.kind("symmetric").with("point", point).with("offer", offer)
            }
            StepError::NotOffered(point) => refusal.kind("not_offered").with("point", point),
            StepError::Over(_) | StepError::NotDue { .. } => refusal.kind("not_due"),
        }
    }
}

impl From<UnfitOpening> for ApiError {
    fn from(cause: UnfitOpening) -> ApiError {
        let refusal = ApiError::field("opening", cause);
        match cause {
            UnfitOpening::Rule(..) => refusal.kind("opening_needs_renju"),
            UnfitOpening::Size(..) => refusal.kind("opening_needs_centre"),
        }
    }
}

impl From<IllegalMove> for ApiError {
    fn from(cause: IllegalMove) -> ApiError {
        let refusal = Code::IllegalMove.because(cause);
        match cause {
            IllegalMove::OffBoard(cell, _) => refusal.kind("off_board").with("point", cell),
            IllegalMove::Occupied(cell) => refusal.kind("occupied").with("point", cell),
            IllegalMove::GameOver(_) => refusal.kind("already_over"),
            _ => refusal.kind("no_swap"),
        }
    }
}

impl From<PositionError> for ApiError {
    fn from(cause: PositionError) -> ApiError {
        let refusal = Code::IllegalMove.because(&cause);
        match cause {
            PositionError::Stone { cause, .. } => {
                ApiError { detail: ApiError::from(cause).detail, ..refusal }
            }
            PositionError::TwoWinners => refusal.kind("two_winners"),
            _ => refusal,
        }
    }
}

impl From<SearchError> for ApiError {
    fn from(cause: SearchError) -> ApiError {
        let refusal = Code::BadRequest.because(cause);
        match cause {
            SearchError::GameOver(_) => refusal.kind("already_over"),
            SearchError::AllExcluded => refusal.kind("all_excluded"),
            SearchError::Unsupported(_) => refusal.kind("unsupported"),
        }
    }
}

impl From<kifune_hex::analysis::LinesError> for ApiError {
    fn from(cause: kifune_hex::analysis::LinesError) -> ApiError {
        match cause {
            kifune_hex::analysis::LinesError::Illegal(cause) => cause.into(),
            _ => SearchError::AllExcluded.into(),
        }
    }
}

impl From<AnalysisError> for ApiError {
    fn from(cause: AnalysisError) -> ApiError {
        match cause {
            AnalysisError::Move(cause) => cause.into(),
            AnalysisError::Search(cause) => cause.into(),
            AnalysisError::NotFourStones(_) => {
                Code::BadRequest.because(cause).kind("not_four_stones")
            }
            _ => Code::BadRequest.because(cause),
        }
    }
}

impl From<ReadError> for ApiError {
    fn from(cause: ReadError) -> ApiError {
        let refusal = Code::BadFile.because(&cause);
        match cause {
            ReadError::TooLarge => Code::TooLarge.because(cause).kind("file_too_large"),
            ReadError::Empty => refusal.kind("no_game_in_file"),
            ReadError::Damaged { location, fault } => name_fault(place(refusal, location), fault),
            _ => refusal,
        }
    }
}

impl From<WriteError> for ApiError {
    fn from(cause: WriteError) -> ApiError {
        ApiError::field("format", cause)
    }
}

impl ApiError {
    /// A field whose moves or points cannot be read.
    pub fn typed(field: &str, cause: MovesError) -> ApiError {
        name_typo(ApiError::field(field, &cause), cause)
    }
}

fn place(refusal: ApiError, location: Location) -> ApiError {
    match location {
        Location::Byte(offset) => refusal.with("byte", offset),
        Location::Line(line) => refusal.with("line", line),
        Location::Character { line, column } => refusal.with("line", line).with("column", column),
    }
}

fn name_fault(refusal: ApiError, fault: Fault) -> ApiError {
    match fault {
        Fault::Cut(_) => refusal.kind("file_cut"),
        Fault::Unexpected { found, .. } => refusal.kind("unexpected").with("found", found),
        Fault::OffBoard { found, .. } => refusal.kind("off_board").with("point", found),
        Fault::SizeNeeded(point, _) => refusal.kind("size_needed").with("point", point),
        Fault::Occupied(point) => refusal.kind("occupied").with("point", point),
        Fault::Moves(cause) => name_typo(refusal, cause),
        Fault::TooDeep => refusal.kind("too_deep").with("most", MAX_DEPTH),
        Fault::TooManyNodes | Fault::TooManyGames => refusal.kind("file_too_large"),
        _ => refusal,
    }
}

fn name_typo(refusal: ApiError, cause: MovesError) -> ApiError {
    match cause {
        MovesError::InLine(line, cause) => name_typo(refusal.with("line", line), *cause),
        MovesError::At(place, cause) => name_typo(refusal.with("character", place), *cause),
        MovesError::Gomoku(gomoku::NotationError::NotAPoint { place, found }) => {
            refusal.kind("unreadable_move").with("character", place).with("found", found)
        }
        MovesError::Hex(hex::NotationError::InMove { number, cause }) => {
            name_typo(refusal.with("move", number), MovesError::Hex(*cause))
        }
        MovesError::Hex(hex::NotationError::NotACell(found)) | MovesError::InLink(found) => {
            refusal.kind("unreadable_move").with("found", found)
        }
        MovesError::StrayNumber(found) => refusal.kind("unreadable_move").with("found", found),
        MovesError::TooLong => refusal.kind("too_many_moves"),
        MovesError::Misnumbered { last, found } => {
            refusal.kind("misnumbered").with("last", last).with("found", found)
        }
        MovesError::StartsLate(first) => refusal.kind("starts_late").with("first", first),
        MovesError::Bracketed => refusal.kind("bracketed"),
        MovesError::Choice => refusal.kind("colour_word"),
        MovesError::Swap => refusal.kind("swap_in_gomoku"),
        MovesError::AfterResult => refusal.kind("after_result"),
        MovesError::SecondGame => refusal.kind("second_game"),
        MovesError::UnknownLink => refusal.kind("unknown_link"),
        MovesError::GameType(_) | MovesError::OtherBoard { .. } => refusal.kind("other_board"),
        MovesError::WholeGame => refusal.kind("whole_game"),
        MovesError::NotAllowed { number, action } => {
            refusal.kind("not_allowed").with("move", number).with("found", action)
        }
        _ => refusal,
    }
}
