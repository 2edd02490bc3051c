use kifune_core::{Limits, StopFlag};
use kifune_gomoku::Point;
use kifune_gomoku::patterns::Board;
use web_time::Instant;

/// About a tenth of a millisecond.
const NODES_BETWEEN_LOOKS: u64 = 512;

/// Counts moves, and tells when a limit has been reached.
pub struct NodeCounter {
    pub nodes: u64,
    node_limit: u64,
    deadline: Option<Instant>,
    stop: StopFlag,
    nodes_between_looks: u64,
    next_look: u64,
    is_spent: bool,
}

impl NodeCounter {
    pub fn new(start: Instant, limits: Limits, stop: &StopFlag) -> NodeCounter {
        let node_limit = limits.nodes.unwrap_or(u64::MAX);
        NodeCounter {
            nodes: 0,
            node_limit,
            deadline: limits.move_time.and_then(|time| start.checked_add(time)),
            stop: stop.clone(),
            nodes_between_looks: NODES_BETWEEN_LOOKS,
            next_look: NODES_BETWEEN_LOOKS.min(node_limit),
            is_spent: false,
        }
    }

    #[inline]
    pub fn make(&mut self, board: &mut Board, point: Point) {
        board.make(point);
        self.nodes += 1;
        if self.nodes >= self.next_look {
            self.look();
        }
    }

    #[inline]
    pub fn is_spent(&self) -> bool {
        self.is_spent
    }

    /// For a search whose nodes may each take a millisecond.
    pub fn look_at_every_node(&mut self) {
        (self.nodes_between_looks, self.next_look) = (1, self.nodes);
    }

    /// Starts afresh with `nodes` more, whatever was left.
    pub fn allow(&mut self, nodes: u64) {
        (self.node_limit, self.is_spent) = (self.nodes.saturating_add(nodes), false);
        self.look();
    }

    /// For work that counts no nodes.
    pub fn is_overdue(&self) -> bool {
        self.stop.is_stopped() || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    pub fn give_up(&mut self) {
        self.is_spent = true;
    }

    #[cold]
    fn look(&mut self) {
        self.next_look = (self.nodes + self.nodes_between_looks).min(self.node_limit);
        self.is_spent |= self.nodes >= self.node_limit || self.is_overdue();
    }
}
