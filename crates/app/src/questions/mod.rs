//! Every question about a position or a game, asked and answered once for all front ends.
//!
//! A front end builds an [`AnalysisRequest`]. With [`AnalysisRequest::ask`] the request names its
//! position. One that keeps a position and an engine of its own passes them to
//! [`AnalysisRequest::ask_gomoku`] or [`AnalysisRequest::ask_hex`], and a service, which must bound
//! what a client may ask, goes through [`Search`].

pub mod answers;
mod check;
mod request;
mod search;

use kifune_core::StopFlag;
use kifune_gomoku_engine::{Network, Request};

use self::answers::{Answer, Connections, Evaluation, Forbidden};
pub use self::request::{AnalysisRequest, Question};
pub use self::search::Search;
use crate::board::Board;
use crate::book::Keeper;
use crate::engines::Engines;
use crate::error::{ApiError, Code};
use crate::position::read_hex_moves;
use crate::text::strings;

/// The time for each move of a review that is given no limit.
const REVIEW_MS: f64 = 200.0;

/// The caller's hold on a question while it is being answered.
#[derive(Clone, Copy)]
pub struct Control<'a> {
    pub stop: &'a StopFlag,
    /// Called on the search's thread: after each depth, in Hex as time passes, and in a review
    /// after each move.
    pub progress: Option<&'a dyn Fn(Answer)>,
}

impl Control<'_> {
    /// The answer is only built if somebody listens.
    fn report(&self, answer: impl FnOnce() -> Result<Answer, ApiError>) {
        if let Some(progress) = self.progress {
            answer().into_iter().for_each(progress);
        }
    }
}

impl AnalysisRequest {
    /// Answers for the request's own position, with an engine that remembers no earlier search.
    pub fn ask(&self, engines: &Engines, control: Control) -> Result<Answer, ApiError> {
        let text = self.position();
        match (text.start()?, text.board()?) {
            (_, Board::Gomoku(position)) => engines.lend_gomoku(position.rule(), |engine| {
                engine.clear();
                let network = engine.config().network.name();
                let keeper = self.keep.then(|| Keeper::new(&*engines.book, &position, network));
                self.answer_gomoku(engine, &position, control, keeper.as_ref())
            }),
            (Board::Hex(start), _) => {
                let moves = read_hex_moves(&text.moves)?;
                self.ask_hex(&mut engines.new_hex()?, &start, &moves, control)
            }
            _ => unreachable!("a game ends on the board on which it starts"),
        }
    }

    /// Answers for `position`, in place of any that the request names.
    pub fn ask_gomoku(
        &self,
        engine: &mut kifune_gomoku_engine::Engine,
        position: &kifune_gomoku::Position,
        control: Control,
    ) -> Result<Answer, ApiError> {
        self.answer_gomoku(engine, position, control, None)
    }

    fn answer_gomoku(
        &self,
        engine: &mut kifune_gomoku_engine::Engine,
        position: &kifune_gomoku::Position,
        control: Control,
        keeper: Option<&Keeper>,
    ) -> Result<Answer, ApiError> {
        self.check_on(position)?;
        engine.prepare(position.rule());
        let mut query = GomokuQuery { asked: self, engine, position, control, keeper };
        match self.question() {
            Question::Connections => unreachable!("the check refuses Hex's question"),
            Question::Forbidden => Ok(Answer::Forbidden(Forbidden::of(position))),
            Question::Review => query.review(),
            Question::Lines | Question::FifthMoves => query.lines(),
            Question::WhyNot => query.why_not(),
            Question::Defences => query.defences(),
            Question::Balance => query.balance(),
            Question::Solve => query.solve(),
            Question::Eval => {
                Evaluation::of_gomoku(query.network(), position).map(Answer::Evaluation)
            }
        }
    }

    /// The steps of an opening's next decision, within the request's limits and at its level.
    pub fn ask_opening(
        &self,
        engine: &mut kifune_gomoku_engine::Engine,
        opening: &kifune_gomoku::Opening,
        control: Control,
    ) -> Result<Vec<String>, ApiError> {
        let position = opening.position();
        let query = GomokuQuery { asked: self, engine, position, control, keeper: None };
        let request = query.request()?;
        let steps = engine.open(opening, &request, None, control.stop);
        steps.map(strings).map_err(|cause| Code::BadRequest.because(cause))
    }

    /// Answers for `moves` played from `start`, in place of any position that the request names.
    pub fn ask_hex(
        &self,
        engine: &mut kifune_hex::Engine,
        start: &kifune_hex::Position,
        moves: &[kifune_hex::Move],
        control: Control,
    ) -> Result<Answer, ApiError> {
        let mut position = start.clone();
        moves.iter().try_for_each(|&next| position.play(next))?;
        self.check_on(&position)?;
        let mut query =
            HexQuery { asked: self, engine, position: &position, control, keeper: None };
        match self.question() {
            Question::Defences | Question::FifthMoves | Question::Balance | Question::Forbidden => {
                unreachable!("the check refuses gomoku's questions")
            }
            Question::Review => query.review(start, moves),
            Question::Solve => query.solve(),
            Question::Connections => Ok(Answer::Connections(Connections::of(&position))),
            Question::Lines => query.lines(),
            Question::WhyNot => query.why_not(),
            Question::Eval => Evaluation::of_hex(query.engine, &position).map(Answer::Evaluation),
        }
    }
}

/// A question in hand. Each answer's file has the methods that put it to the engines.
struct Query<'a, Engine, Position> {
    asked: &'a AnalysisRequest,
    engine: &'a mut Engine,
    position: &'a Position,
    control: Control<'a>,
    keeper: Option<&'a Keeper<'a>>,
}

type GomokuQuery<'a> = Query<'a, kifune_gomoku_engine::Engine, kifune_gomoku::Position>;
type HexQuery<'a> = Query<'a, kifune_hex::Engine, kifune_hex::Position>;

impl GomokuQuery<'_> {
    /// The time of a search that is given no limit.
    const SEARCH_MS: f64 = 1_000.0;

    fn network(&self) -> &Network {
        &self.engine.config().network
    }

    fn request(&self) -> Result<Request, ApiError> {
        let (asked, excluded) = (self.asked, self.asked.excluded(self.position.size())?);
        let (limits, lines) = (asked.limits(Self::SEARCH_MS), asked.lines.unwrap_or(1));
        let (strength, seed) = (asked.strength(), asked.seed);
        Ok(Request { limits, lines, excluded, strength, seed, ..Request::default() })
    }
}

impl HexQuery<'_> {
    const SEARCH_MS: f64 = 2_000.0;
}
