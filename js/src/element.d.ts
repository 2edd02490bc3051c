// The types of `kifune/element`.

import type { Analysis, Choice, Ending, GameView, Played } from "./kifune.js";

/** What each event has as its `detail`. */
export interface KifuneDetails {
  /** A game has begun. */
  "kifune-start": { game: GameView };
  /** Either side has moved. */
  "kifune-move": { game: GameView; move: Played };
  /** The game has changed in any way, as by a move, a take-back or a choice. */
  "kifune-change": { game: GameView };
  /** The character has begun a line. */
  "kifune-say": { text: string; language: string; pose: string };
  "kifune-end": { game: GameView; result: Ending };
  /** No game could start, or the engine has refused or failed. */
  "kifune-error": { error: Error };
}

type KifuneEvents = { [Name in keyof KifuneDetails]: CustomEvent<KifuneDetails[Name]> };

/** A method that gives a game waits until a person is to act again, or the game is over. */
export declare class KifuneGame extends HTMLElement {
  /** The game as it stands, or null while there is none. */
  readonly state: GameView | null;
  ready(): Promise<GameView>;
  /** Starts again, with the attributes as they are. */
  newGame(): Promise<GameView>;
  /** Plays a point such as `h8` for the person, or `swap` in Hex. */
  play(point: string): Promise<GameView>;
  /** Makes a choice under an opening rule. A number declares so many offers. */
  choose(choice: Choice | number): Promise<GameView>;
  takeBack(): Promise<GameView>;
  resign(): Promise<GameView>;
  /** Marks a good move on the board, and gives the analysis behind it. */
  hint(): Promise<Analysis>;
}

declare global {
  interface HTMLElementTagNameMap {
    "kifune-game": KifuneGame;
  }
  interface GlobalEventHandlersEventMap extends KifuneEvents {}
}
