//! The commands.

use std::time::Instant;

use kifune_core::{Colour, StopFlag};
use kifune_hex::{Move, Position, Size};

use super::error::Error;
use super::game::{Game, Turn};
use super::hexgui::Controller;
use super::parameters::Parameters;
use super::proofs::{self, Proofs};
use super::timer::Timer;
use super::{Choice, Player, Settings, sgf, words};

const ANALYZE_COMMANDS: &str = "\
param/Kifune Parameters/param_kifune
pspairs/Kifune Visits/kifune-visits
pspairs/Kifune Win Rates/kifune-win-rates
string/Kifune Search Statistics/kifune-stats
param/Solver Parameters/param_dfpn
string/Solve/dfpn-solve-state
string/Solver Statistics/kifune-solution
plist/Must-Play Cells/kifune-must-play
inferior/Inferior Cells/vc-build
plist/All Legal Moves/all_legal_moves
string/Show Board/showboard
string/Final Score/final_score";

/// Each command, with its arguments.
const USAGES: [&str; 30] = [
    "all_legal_moves",
    "boardsize WIDTH [HEIGHT]",
    "clear_board",
    "dfpn-clear-tt",
    "dfpn-solve-state [COLOUR]",
    "final_score",
    "genmove COLOUR",
    "gogui-interrupt",
    "hexgui-analyze_commands",
    "kifune-must-play [COLOUR]",
    "kifune-solution",
    "kifune-stats",
    "kifune-visits",
    "kifune-win-rates",
    "known_command NAME",
    "list_commands",
    "loadsgf FILE [MOVE_NUMBER]",
    "name",
    "param_dfpn [NAME VALUE]",
    "param_kifune [NAME VALUE]",
    "play COLOUR MOVE",
    "protocol_version",
    "quit",
    "reg_genmove COLOUR",
    "showboard",
    "time_left COLOUR [SECONDS [STONES]]",
    "time_settings MAIN_SECONDS PERIOD_SECONDS STONES",
    "undo",
    "vc-build [COLOUR]",
    "version",
];

fn command_name(usage: &str) -> &str {
    usage.split_once(' ').map_or(usage, |(name, _)| name)
}

fn usage(name: &str) -> Option<&'static str> {
    USAGES.into_iter().find(|usage| command_name(usage) == name)
}

pub struct Session<P> {
    engine: P,
    settings: Settings,
    game: Game,
    timer: Timer,
    last_search: Option<Choice>,
    proofs: Proofs,
    controller: Controller,
    last_command: String,
    /// The players may have changed sides without a word, so the first stone is not ours to swap.
    forgoes_swap: bool,
}

impl<P: Player> Session<P> {
    /// An opponent's swap is always accepted; the engine's own `swap` option is about its play.
    pub fn new(engine: P, settings: Settings) -> Self {
        let game = Game::new(Position::new(Size::STANDARD, true));
        let timer = Timer::new(settings.game_time);
        Session {
            engine,
            timer,
            settings,
            game,
            last_search: None,
            proofs: Proofs::new(),
            controller: Controller::default(),
            last_command: String::new(),
            forgoes_swap: false,
        }
    }

    pub fn execute(
        &mut self,
        name: &str,
        arguments: &[&str],
        stop: &StopFlag,
    ) -> Result<String, Error> {
        self.controller.hear(name);
        // HexGui asks for the board after every move, and that is all that shows of a swap of sides.
        let is_repeated = std::mem::replace(&mut self.last_command, name.to_owned()) == name;
        if is_repeated && name == "showboard" && self.controller == Controller::HexGui010 {
            self.forgoes_swap |= self.game.position().swap_move().is_some();
        }
        Ok(match (name, arguments) {
            ("name", []) => self.settings.name.clone(),
            ("version", []) => self.settings.version.clone(),
            ("protocol_version", []) => "2".into(),
            ("list_commands", []) => USAGES.map(command_name).join("\n"),
            ("known_command", [name]) => usage(&name.to_ascii_lowercase()).is_some().to_string(),
            ("hexgui-analyze_commands", []) => ANALYZE_COMMANDS.into(),
            ("showboard", []) => format!("\n{}", self.game.position()),
            ("all_legal_moves", []) => self.legal_moves(),
            ("final_score", []) => match self.game.winner().ok_or(Error::NotOver)? {
                Colour::Black => "B+".into(),
                Colour::White => "W+".into(),
            },
            ("genmove", [colour]) => self.answer(words::colour(colour)?, true, stop)?,
            ("reg_genmove", [colour]) => self.answer(words::colour(colour)?, false, stop)?,
            ("time_left", [colour]) => {
                let clock = self.timer.clock(words::colour(colour)?).ok_or(Error::NoClock)?;
                clock.remaining.as_secs_f64().to_string()
            }
            ("param_kifune", []) => self.parameters().list(),
            ("kifune-stats", []) => self.last_search()?.statistics.clone(),
            ("kifune-visits", []) => self.labels(|visits, _| visits)?,
            ("kifune-win-rates", []) => self.labels(|_, rate| (100.0 * rate) as u64)?,
            ("dfpn-solve-state", [] | [_]) => self.proofs.solve(&self.asked(arguments)?, stop)?,
            ("kifune-solution", []) => self.proofs.statistics()?,
            ("param_dfpn", []) => self.proofs.parameters(),
            ("kifune-must-play", [] | [_]) => proofs::must_play(&self.asked(arguments)?),
            ("vc-build", [] | [_]) => proofs::inferior_cells(&self.asked(arguments)?),
            _ => self.execute_silent(name, arguments).map(|()| String::new())?,
        })
    }

    /// The commands whose answer is empty.
    fn execute_silent(&mut self, name: &str, arguments: &[&str]) -> Result<(), Error> {
        match (name, arguments) {
            // GoGui sends an interrupt only to a program that lists this command.
            ("quit", _) | ("gogui-interrupt", []) => {}
            ("boardsize", [side]) => self.start_on(Size::square(words::number(side)?)?),
            ("boardsize", [width, height]) => {
                self.start_on(Size::new(words::number(width)?, words::number(height)?)?);
            }
            ("clear_board", []) => self.start_on(self.game.position().size()),
            ("play", [colour, turn]) => self.play(words::colour(colour)?, turn.parse()?)?,
            ("undo", []) => self.undo()?,
            ("loadsgf", [path]) => self.load(path, None)?,
            ("loadsgf", [path, before]) => self.load(path, Some(words::number(before)?))?,
            ("time_left", [colour, seconds, stones @ ..]) if stones.len() <= 1 => {
                let stones = stones.first().map_or(Ok(0), |word| words::number(word))?;
                self.timer.set_left(words::colour(colour)?, words::seconds(seconds)?, stones);
            }
            ("time_settings", [main, period, stones]) => {
                let (main, period) = (words::seconds(main)?, words::seconds(period)?);
                self.timer = Timer::with_overtime(main, period, words::number(stones)?);
            }
            ("param_kifune", [name, value]) => self.set_parameter(name, value)?,
            ("param_dfpn", [name, value]) => self.proofs.set(name, value)?,
            ("dfpn-clear-tt", []) => self.proofs.clear(),
            _ => return Err(usage(name).map_or(Error::UnknownCommand, Error::Usage)),
        }
        Ok(())
    }

    /// The position, with the colour named to move if there is one.
    fn asked(&self, arguments: &[&str]) -> Result<Position, Error> {
        let named = arguments.first().map(|word| words::colour(word)).transpose()?;
        Ok(self.game.with_mover(named.unwrap_or(self.game.position().to_move())))
    }

    fn start_on(&mut self, size: Size) {
        self.start(Game::new(Position::new(size, true)));
    }

    fn start(&mut self, game: Game) {
        self.game = game;
        self.engine.clear();
        self.timer.restart();
        self.last_search = None;
        self.forgoes_swap = false;
    }

    fn load(&mut self, path: &str, before: Option<usize>) -> Result<(), Error> {
        self.start(sgf::load(path, before).map_err(|cause| Error::Sgf(path.into(), cause))?);
        Ok(())
    }

    fn legal_moves(&self) -> String {
        let mut moves = self.game.position().legal_moves();
        moves.retain(|chosen| self.engine.options().swap || matches!(chosen, Move::Place(_)));
        moves.retain(|_| self.game.winner().is_none());
        moves
            .iter()
            .map(|&meant| self.controller.name(meant).to_string())
            .collect::<Vec<_>>()
            .join(" ")
    }

    fn play(&mut self, colour: Colour, turn: Turn) -> Result<(), Error> {
        let Turn::Move(named) = turn else { return Ok(self.game.play(colour, turn)?) };
        let chosen = self.controller.meaning(named);
        if let (Move::Place(cell), Some(_)) = (chosen, self.game.winner()) {
            return Ok(self.game.play_on(colour, cell)?);
        }
        self.after_any_swap_of_sides(colour, |session| session.play_move(colour, chosen))
    }

    /// A clock belongs to a player, so it changes colour when the players do.
    fn play_move(&mut self, colour: Colour, chosen: Move) -> Result<(), Error> {
        self.game.play(colour, Turn::Move(chosen))?;
        if chosen == Move::SwapSides {
            self.timer.exchange();
        }
        Ok(())
    }

    /// If White moves again after `swap-pieces`, the controller has left the first stone where it
    /// was. Older programs swap so, and HexGui refuses a swap after one that it has not sent.
    fn after_any_swap_of_sides<T>(
        &mut self,
        mover: Colour,
        act: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        if mover == Colour::Black
            || self.game.last_move() != Some(Move::SwapPieces)
            || self.game.winner().is_some()
        {
            return act(self);
        }
        self.replace_swap(Move::SwapSides)?;
        act(self).or_else(|error| self.replace_swap(Move::SwapPieces).and(Err(error)))
    }

    fn replace_swap(&mut self, swap: Move) -> Result<(), Error> {
        self.take_back()?;
        self.play_move(Colour::White, swap)
    }

    fn undo(&mut self) -> Result<(), Error> {
        let undone = self.take_back()?;
        if undone == Turn::Move(Move::SwapSides) && self.controller == Controller::HexGui010 {
            self.take_back()?;
        }
        self.forgoes_swap &= self.game.last_move().is_some();
        Ok(())
    }

    fn take_back(&mut self) -> Result<Turn, Error> {
        let undone = self.game.undo().ok_or(Error::NothingToUndo)?;
        if undone == Turn::Move(Move::SwapSides) {
            self.timer.exchange();
        }
        Ok(undone)
    }

    /// A lost game is resigned. That is not a turn, since HexGui sends no `undo` for it.
    fn answer(&mut self, colour: Colour, plays: bool, stop: &StopFlag) -> Result<String, Error> {
        let best = match self.game.winner() {
            Some(winner) if winner == colour => return Err(Error::GameOver(winner)),
            Some(_) => return Ok("resign".to_owned()),
            None if plays => {
                self.after_any_swap_of_sides(colour, |s| s.generate_move(colour, stop))?
            }
            None => self.search(colour, stop)?,
        };
        Ok(self.controller.name(best).to_string())
    }

    fn generate_move(&mut self, colour: Colour, stop: &StopFlag) -> Result<Move, Error> {
        let start = Instant::now();
        let best = self.search(colour, stop)?;
        self.timer.spend(colour, start.elapsed());
        self.play_move(colour, best)?;
        // Whoever is asked to answer its own first stone has been given the other side.
        self.forgoes_swap |= self.game.position().swap_move().is_some();
        Ok(best)
    }

    fn search(&mut self, colour: Colour, stop: &StopFlag) -> Result<Move, Error> {
        let mut request = self.settings.request;
        request.limits.clock = self.timer.clock(colour);
        let request = request.or_default_time();
        let mut position = self.game.with_mover(colour);
        if self.forgoes_swap && position.swap_move().is_some() {
            position = self.game.without_swap(colour);
        }
        let choice = self.engine.choose(&position, &request, stop).map_err(Error::Player)?;
        Ok(self.controller.meaning(self.last_search.insert(choice).best))
    }

    fn last_search(&self) -> Result<&Choice, Error> {
        self.last_search.as_ref().ok_or(Error::NoSearch)
    }

    /// Cells and numbers for HexGui to draw, for each move that the last search tried.
    fn labels(&self, label: fn(u64, f64) -> u64) -> Result<String, Error> {
        let tried = self.last_search()?.tried.iter();
        let labels = tried.map(|&(cell, visits, rate)| format!("{cell} {}", label(visits, rate)));
        Ok(labels.collect::<Vec<_>>().join(" "))
    }

    fn parameters(&self) -> Parameters {
        Parameters {
            options: self.engine.options().clone(),
            request: self.settings.request,
            game_time: self.timer.game_time(),
            is_offered: P::has_parameter,
        }
    }

    fn set_parameter(&mut self, name: &str, value: &str) -> Result<(), Error> {
        let mut parameters = self.parameters();
        parameters.set(name, value)?;
        if parameters.options != *self.engine.options() {
            self.engine.set_options(parameters.options).map_err(Error::Player)?;
        }
        if parameters.game_time != self.timer.game_time() {
            self.timer = Timer::new(parameters.game_time);
        }
        self.settings.request = parameters.request;
        Ok(())
    }
}
