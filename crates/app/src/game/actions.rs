//! What a user can do with games, and the one way in which a stored game changes.

use kifune_core::StopFlag;
use kifune_records::{Format, Written};

use super::{
    Action, ChoiceAction, EngineTurn, Game, GameList, GameSummary, GameView, Moment, MoveAction,
    NewGame, Occasion, Occasions, Reply, ResignAction, Selection, Settings,
};
use crate::app::{App, check_revision};
use crate::error::{ApiError, Code};
use crate::store::{LARGEST_PAGE, Transaction, page_size};

type Shown = Result<GameView, ApiError>;

impl App {
    pub fn create_game(&self, new: NewGame) -> Shown {
        let mut settings = new.check(self.random_seed()?)?;
        let game = self.transact(|store| {
            self.choose_character(store, &mut settings)?;
            let (mut game, greeting) = Game::new(self.new_id()?, settings, None, self.now())?;
            self.speak(store, &mut game, &greeting)?;
            store.save_game(&game)?;
            Ok(game)
        });
        self.view(game?)
    }

    pub fn game(&self, id: &str) -> Shown {
        self.view(self.transact(|store| self.load_game(store, id))?)
    }

    /// Plays a person's move, or places an opening stone.
    pub fn play(&self, id: &str, MoveAction { point, revision, language }: MoveAction) -> Shown {
        self.change_game(id, &Action { revision, language }, |game, now| game.play(&point, now))
    }

    pub fn choose(&self, id: &str, request: ChoiceAction) -> Shown {
        let ChoiceAction { choice, count, revision, language } = request;
        self.change_game(id, &Action { revision, language }, |game, now| match (choice, count) {
            (Some(choice), None) => game.choose(choice, now),
            (None, Some(count)) => game.declare(count, now),
            _ => Err(ApiError::field("choice", "give either a choice or a count")),
        })
    }

    pub fn take_back(&self, id: &str, request: Action) -> Shown {
        self.change_game(id, &request, Game::take_back)
    }

    pub fn resign(&self, id: &str, request: ResignAction) -> Shown {
        let ResignAction { colour, revision, language } = request;
        self.change_game(id, &Action { revision, language }, |game, now| game.resign(colour, now))
    }

    /// Has the engine take its turn. A front end that queues searches takes the three steps itself.
    pub fn reply(&self, id: &str, request: Action, stop: &StopFlag) -> Shown {
        let turn = self.begin_reply(id, request)?;
        let reply = turn.search(&self.engines, stop)?;
        self.finish_reply(&turn, reply)
    }

    pub fn begin_reply(&self, id: &str, request: Action) -> Result<EngineTurn, ApiError> {
        let game = self.transact(|store| self.current_game(store, id, &request))?;
        game.check_engine_acts()?;
        Ok(EngineTurn { game, request })
    }

    /// It is refused if the game has changed during the search.
    pub fn finish_reply(&self, turn: &EngineTurn, reply: Reply) -> Shown {
        self.change_game(&turn.game.record.id, &turn.request, |game, now| game.reply(reply, now))
    }

    /// Starts the game that follows a finished one.
    pub fn rematch(&self, id: &str, request: Action) -> Shown {
        let game = self.transact(|store| {
            // A repeated request is a stale one too, but this refusal tells its sender more.
            self.load_game(store, id)?.check_no_rematch()?;
            let mut old = self.current_game(store, id, &request)?;
            let (mut game, greeting) =
                old.rematch(self.new_id()?, self.random_seed()?, self.now())?;
            self.speak(store, &mut game, &greeting)?;
            old.record.revision += 1;
            store.save_game(&old)?;
            store.save_game(&game)?;
            Ok(game)
        });
        self.view(game?)
    }

    pub fn games(&self, selection: &Selection) -> Result<GameList, ApiError> {
        let games = self.select_games(selection, page_size(selection.limit)?)?;
        Ok(GameList { games: games.iter().map(GameSummary::new).collect() })
    }

    pub fn delete_game(&self, id: &str) -> Result<(), ApiError> {
        self.transact(|store| store.delete_game(id)?.then_some(()).ok_or_else(no_such_game))
    }

    pub fn export_game(&self, id: &str, format: Format) -> Result<Written, ApiError> {
        self.write_games(&[self.transact(|store| self.load_game(store, id))?], format)
    }

    /// One SGF file.
    pub fn export_games(&self, mut selection: Selection) -> Result<Vec<u8>, ApiError> {
        let (limit, mut file) = (page_size(selection.limit.or(Some(LARGEST_PAGE)))?, Vec::new());
        // Games in play have the store between one page and the next.
        loop {
            let games = self.select_games(&selection, limit)?;
            let Some(last) = games.last() else { break };
            selection.before = Some(last.record.id.clone());
            file.extend(self.write_games(&games, Format::Sgf)?.bytes);
            if selection.limit.is_some() {
                break;
            }
        }
        let none = || Code::NotFound.because("there are no such games").kind("no_such_game");
        (!file.is_empty()).then_some(file).ok_or_else(none)
    }

    /// Applies `action` and stores the result with what the character said, or changes nothing.
    pub(crate) fn change_game(
        &self,
        id: &str,
        request: &Action,
        action: impl FnOnce(&mut Game, Moment) -> Occasions,
    ) -> Shown {
        let game = self.transact(|store| {
            let mut game = self.current_game(store, id, request)?;
            let occasions = action(&mut game, self.now())?;
            self.advance(store, &mut game, &occasions)?;
            Ok(game)
        });
        self.view(game?)
    }

    pub(crate) fn select_games(
        &self,
        selection: &Selection,
        limit: u32,
    ) -> Result<Vec<Game>, ApiError> {
        self.transact(|store| {
            match &selection.before {
                Some(id) if !store.has_game(id)? => return Err(no_such_game()),
                // A flag that has fallen unseen changes which games have the result.
                None if selection.result.is_some() => {
                    store.timed_games()?.iter_mut().try_for_each(|g| self.catch_up(store, g))?;
                }
                _ => {}
            }
            let mut games = store.list_games(selection, limit)?;
            games.iter_mut().try_for_each(|game| self.catch_up(store, game))?;
            Ok(games)
        })
    }

    pub(crate) fn load_game(
        &self,
        store: &mut dyn Transaction,
        id: &str,
    ) -> Result<Game, ApiError> {
        let mut game = store.load_game(id)?.ok_or_else(no_such_game)?;
        if let Some(rematch) = &game.record.rematch
            && !store.has_game(rematch)?
        {
            game.record.rematch = None;
        }
        self.catch_up(store, &mut game)?;
        Ok(game)
    }

    /// The game, unless it has changed since the sender saw it.
    fn current_game(
        &self,
        store: &mut dyn Transaction,
        id: &str,
        request: &Action,
    ) -> Result<Game, ApiError> {
        let mut game = self.load_game(store, id)?;
        if let Err(stale) = check_revision("game", request.revision, game.record.revision) {
            return game.check_unfinished().and(Err(stale));
        }
        if let Some(language) = &request.language {
            game.record.settings.language = Settings::check_language(language.clone())?;
        }
        Ok(game)
    }

    /// Brings a stored game up to date. No timer runs for a clock: a flag falls when the game is
    /// next looked at.
    fn catch_up(&self, store: &mut dyn Transaction, game: &mut Game) -> Result<(), ApiError> {
        // Games were once stored without their character.
        if game.record.settings.character.is_none() {
            self.choose_character(store, &mut game.record.settings)?;
        }
        game.drop_flag(self.now()).map_or(Ok(()), |occasions| self.advance(store, game, &occasions))
    }

    fn advance(
        &self,
        store: &mut dyn Transaction,
        game: &mut Game,
        occasions: &[Occasion],
    ) -> Result<(), ApiError> {
        self.speak(store, game, occasions)?;
        game.record.revision += 1;
        Ok(store.save_game(game)?)
    }

    fn speak(
        &self,
        store: &dyn Transaction,
        game: &mut Game,
        occasions: &[Occasion],
    ) -> Result<(), ApiError> {
        if let Some(speaker) = self.speaker(store, &game.record.settings)? {
            self.voice.speak(&speaker, game, occasions);
        }
        Ok(())
    }

    fn view(&self, game: Game) -> Shown {
        let speaker = self.speaker_of(&game.record.settings)?;
        Ok(GameView::new(game, speaker.as_deref(), self.now()))
    }

    fn write_games(&self, games: &[Game], format: Format) -> Result<Written, ApiError> {
        let records = games.iter().map(Game::export);
        Ok(kifune_records::write(&records.collect::<Result<Vec<_>, _>>()?, format)?)
    }
}

fn no_such_game() -> ApiError {
    Code::NotFound.because("no such game").kind("no_such_game")
}
