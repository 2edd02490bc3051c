"""The PettingZoo environment, in which both players are agents."""

from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from ._episode import METADATA, Episode
from ._settings import Board, Game, Illegal, RenderMode, Size, empty_board

Observation: TypeAlias = dict[str, NDArray[Any]]
AGENTS = ("player_0", "player_1")


class TwoPlayerEnv(AECEnv[str, Observation, SupportsIndex | None]):
    """The winner's reward is 1 and the loser's -1. An agent always sees its own stones first."""

    def __init__(
        self,
        game: Game,
        *,
        rule: str | None = None,
        size: Size | None = None,
        swap: bool = False,
        illegal: Illegal = "lose",
        render_mode: RenderMode | None = None,
    ) -> None:
        self._episode = episode = Episode(empty_board(game, rule, size, swap), illegal, render_mode)
        self.metadata = {**METADATA, "name": f"kifune_{game}_v0", "is_parallelizable": False}
        self.render_mode, self.possible_agents = render_mode, list(AGENTS)
        actions = episode.action_count()
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in AGENTS}
        self.observation_spaces = {agent: self._new_observation_space() for agent in AGENTS}
        self._begin()

    @property
    def board(self) -> Board:
        """A copy of the game so far."""
        return self._episode.board.copy()

    def observation_space(self, agent: str) -> spaces.Space[Observation]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """`seed` fixes the action spaces' samples. `options={"moves": ...}` starts after those."""
        self._episode.reset(options)
        if seed is not None:
            for agent, own in zip(AGENTS, np.random.SeedSequence(seed).generate_state(2)):
                self.action_space(agent).seed(int(own))
        self._begin()
        self._episode.show()

    def step(self, action: SupportsIndex | None) -> None:
        if not self.agents:
            raise RuntimeError("the game is over: call reset")
        if self._episode.is_over:
            self._was_dead_step(action)
            return
        if action is None:
            raise TypeError(f"{self.agent_selection} is to move, so its action cannot be None")
        self._episode.act(action)
        self._update()
        self._episode.show()

    def observe(self, agent: str) -> Observation:
        if agent not in AGENTS:
            raise ValueError(f"unknown agent {agent!r}: use player_0 or player_1")
        episode, player = self._episode, AGENTS.index(agent)
        return {"observation": episode.observation(player), "action_mask": episode.mask(player)}

    def render(self) -> str | NDArray[np.uint8] | None:
        return self._episode.render()

    def close(self) -> None:
        """There is nothing to release, but PettingZoo wants this wherever there is `render`."""

    def _new_observation_space(self) -> spaces.Space[Any]:
        mask = spaces.Box(0, 1, (self._episode.action_count(),), np.int8)
        return spaces.Dict(observation=self._episode.observation_space(), action_mask=mask)

    def _begin(self) -> None:
        self.agents, self.truncations = list(AGENTS), dict.fromkeys(AGENTS, False)
        self._update()

    def _update(self) -> None:
        episode = self._episode
        self.agent_selection = AGENTS[episode.mover]
        self.rewards = {agent: episode.reward(player) for player, agent in enumerate(AGENTS)}
        # Only the last move has a reward.
        self._cumulative_rewards = dict(self.rewards)
        self.terminations = dict.fromkeys(AGENTS, episode.is_over)
        self.infos = {agent: episode.info() for agent in AGENTS}
