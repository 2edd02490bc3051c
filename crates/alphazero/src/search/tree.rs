//! The tree of the network's search, which play and self-play share.

/// How a node weighs its moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Puct {
    /// How much the prior weighs against the results so far.
    pub exploration: f32,
    /// An untried move is taken to be this much worse than its node, once the tried moves hold all
    /// the prior.
    pub untried_discount: f32,
}

impl Default for Puct {
    fn default() -> Puct {
        Puct { exploration: 1.0, untried_discount: 0.12 }
    }
}

/// Moves that all have no weight share the prior evenly. It is so small because a network that
/// learns with a mask may leave nearly all of its weight on illegal moves.
const LEAST_WEIGHT: f32 = 1e-30;

pub type NodeId = usize;
pub const ROOT: NodeId = 0;

#[derive(Clone, Copy, Debug)]
pub struct Edge<M> {
    pub action: M,
    pub prior: f32,
    /// 0 for an untried move, since the root is nobody's child.
    child: u32,
}

#[derive(Clone, Debug)]
pub struct Node<M> {
    /// The tried moves come first. Empty until the node has been evaluated.
    edges: Vec<Edge<M>>,
    tried: usize,
    pub visits: u32,
    /// The sum of the win rates found, for the side to move here.
    wins: f64,
    /// Descents through here that still wait for their value. Each counts as a loss for whoever
    /// chose this node, so that the next goes elsewhere.
    waiting: u32,
    /// Whether the side to move is known to win, or to lose.
    pub is_won: Option<bool>,
    pub is_assessed: bool,
}

impl<M> Default for Node<M> {
    fn default() -> Node<M> {
        let (edges, is_won, is_assessed) = (Vec::new(), None, false);
        Node { edges, tried: 0, visits: 0, wins: 0.0, waiting: 0, is_won, is_assessed }
    }
}

impl<M> Node<M> {
    /// For the side to move here.
    pub fn win_rate(&self) -> f32 {
        match self.is_won {
            Some(is_won) => u8::from(is_won).into(),
            None if self.visits == 0 => 0.5,
            None => (self.wins / f64::from(self.visits)) as f32,
        }
    }

    pub fn edges(&self) -> &[Edge<M>] {
        &self.edges
    }
}

/// The nodes of a descent, from the root on.
#[derive(Clone, Debug)]
pub struct Path(Vec<NodeId>);

impl Default for Path {
    fn default() -> Path {
        Path(vec![ROOT])
    }
}

impl Path {
    /// Goes back to the root, and keeps the memory.
    pub fn restart(&mut self) {
        self.0.truncate(1);
    }

    #[inline]
    pub fn depth(&self) -> usize {
        self.0.len() - 1
    }

    #[inline]
    pub fn node(&self) -> NodeId {
        self.0[self.depth()]
    }
}

#[derive(Clone, Debug)]
pub struct Tree<M> {
    nodes: Vec<Node<M>>,
}

impl<M> Default for Tree<M> {
    fn default() -> Tree<M> {
        Tree { nodes: vec![Node::default()] }
    }
}

impl<M: Copy + PartialEq> Tree<M> {
    /// The most memory that a node takes on a board of this area. A growing list needs as much again.
    pub fn node_bytes(area: usize) -> usize {
        2 * size_of::<Node<M>>() + area * size_of::<Edge<M>>()
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub fn node(&self, id: NodeId) -> &Node<M> {
        &self.nodes[id]
    }

    pub fn child(&self, edge: &Edge<M>) -> Option<&Node<M>> {
        (edge.child != 0).then(|| &self.nodes[edge.child as usize])
    }

    /// Whether a descent goes on from this node.
    pub fn is_open(&self, id: NodeId) -> bool {
        self.nodes[id].is_won.is_none() && !self.nodes[id].edges.is_empty()
    }

    /// Whether the node is new, and another descent is already fetching its value.
    pub fn is_awaited(&self, id: NodeId) -> bool {
        self.nodes[id].visits == 0 && self.nodes[id].waiting > 0
    }

    /// The index of the move that an open node tries next.
    pub fn choose(&self, id: NodeId) -> usize {
        self.choose_by(id, Puct::default())
    }

    pub fn choose_by(&self, id: NodeId, puct: Puct) -> usize {
        let node = &self.nodes[id];
        let reach = puct.exploration * ((node.visits + node.waiting) as f32).sqrt();
        let (mut best, mut best_score, mut tried_prior) = (0, f32::MIN, 0.0);
        for (index, edge) in node.edges[..node.tried].iter().enumerate() {
            let child = &self.nodes[edge.child as usize];
            let visits = (child.visits + child.waiting) as f32;
            let rate = match child.visits + child.waiting {
                // A descent was given up before its value came.
                0 => node.win_rate(),
                _ => (1.0 - child.win_rate()) * child.visits as f32 / visits,
            };
            let score = rate + reach * edge.prior / (1.0 + visits);
            tried_prior += edge.prior;
            if score > best_score && child.is_won != Some(true) {
                (best, best_score) = (index, score);
            }
        }
        let untried = node.win_rate() - puct.untried_discount * f32::sqrt(tried_prior);
        match node.edges.get(node.tried) {
            Some(edge) if untried + reach * edge.prior > best_score => node.tried,
            _ => best,
        }
    }

    /// Takes the move with this index at the path's end, which gets a child for it if it has none.
    pub fn step(&mut self, path: &mut Path, mut index: usize) -> M {
        let new_id = self.nodes.len() as u32;
        let node = &mut self.nodes[path.node()];
        let is_new = index >= node.tried;
        if is_new {
            node.edges.swap(index, node.tried);
            (index, node.tried) = (node.tried, node.tried + 1);
            node.edges[index].child = new_id;
            bring_likeliest_forward(&mut node.edges[node.tried..]);
        }
        let edge = node.edges[index];
        self.nodes.extend(is_new.then(Node::default));
        path.0.push(edge.child as usize);
        edge.action
    }

    /// Notes that the rules decide a new node.
    pub fn prove(&mut self, id: NodeId, is_won: bool) {
        self.nodes[id].is_won = Some(is_won);
    }

    pub fn wait_for(&mut self, path: &Path) {
        path.0.iter().for_each(|&id| self.nodes[id].waiting += 1);
    }

    pub fn stop_waiting(&mut self, path: &Path) {
        path.0.iter().for_each(|&id| self.nodes[id].waiting -= 1);
    }

    /// Gives the node its moves, at most `most`, with their priors. Any other move must lose.
    pub fn expand(&mut self, id: NodeId, most: usize, policy: impl Iterator<Item = (M, f32)>) {
        let mut edges = Vec::with_capacity(most);
        edges.extend(policy.map(|(action, prior)| Edge { action, prior, child: 0 }));
        bring_likeliest_forward(&mut edges);
        self.nodes[id].edges = edges;
    }

    /// As [`Tree::expand`], without the moves at the rising places of `dropped`. Where few are, that
    /// is quicker than looking at each move.
    pub fn expand_but(
        &mut self,
        id: NodeId,
        policy: impl Iterator<Item = (M, f32)>,
        dropped: &[u16],
    ) {
        let mut edges =
            Vec::from_iter(policy.map(|(action, prior)| Edge { action, prior, child: 0 }));
        for &place in dropped.iter().rev() {
            edges.swap_remove(place.into());
        }
        bring_likeliest_forward(&mut edges);
        self.nodes[id].edges = edges;
    }

    /// Scales the priors of a new node, which may be any weights, so that they add up to 1.
    pub fn normalise(&mut self, id: NodeId) {
        let edges = &mut self.nodes[id].edges;
        // Four sums, so that no addition waits for the one before.
        let (fours, rest) = edges.as_chunks::<4>();
        let add =
            |sums: [f32; 4], four: &[Edge<M>; 4]| [0, 1, 2, 3].map(|i| sums[i] + four[i].prior);
        let sums = fours.iter().fold([0.0; 4], add).into_iter();
        let total: f32 = sums.chain(rest.iter().map(|edge| edge.prior)).sum();
        let scale = (total + LEAST_WEIGHT * edges.len() as f32).recip();
        edges.iter_mut().for_each(|edge| edge.prior = (edge.prior + LEAST_WEIGHT) * scale);
    }

    /// Leaves the node only the moves that it `keeps`, unless there are none.
    pub fn narrow(&mut self, id: NodeId, keeps: impl Fn(M) -> bool) {
        let node = &mut self.nodes[id];
        if node.edges.iter().any(|edge| keeps(edge.action)) {
            node.edges.retain(|edge| keeps(edge.action));
            node.tried = node.edges.iter().filter(|edge| edge.child != 0).count();
            node.edges.iter_mut().for_each(|edge| edge.prior = edge.prior.max(f32::EPSILON));
            let total: f32 = node.edges.iter().map(|edge| edge.prior).sum();
            node.edges.iter_mut().for_each(|edge| edge.prior /= total);
            bring_likeliest_forward(&mut node.edges[node.tried..]);
            self.settle(id);
        }
    }

    /// Hands the prior of each move to another that is at least as good.
    pub fn pass_priors(&mut self, id: NodeId, dominated: &[(M, M)]) {
        let node = &mut self.nodes[id];
        for &(worse, better) in dominated {
            let index = |action| node.edges.iter().position(|edge| edge.action == action);
            if let (Some(from), Some(to)) = (index(worse), index(better)) {
                node.edges[to].prior += std::mem::take(&mut node.edges[from].prior);
            }
        }
        bring_likeliest_forward(&mut node.edges[node.tried..]);
    }

    /// Notes that knowledge has had its say on the node.
    pub fn assessed(&mut self, id: NodeId, is_won: Option<bool>) {
        (self.nodes[id].is_assessed, self.nodes[id].is_won) = (true, is_won);
    }

    /// Credits the path with a win rate for the mover at its end, and passes on what is now proven.
    pub fn back_up(&mut self, path: &Path, win_rate: f32) {
        let (mut win_rate, mut is_child_known) = (f64::from(win_rate), false);
        for &id in path.0.iter().rev() {
            if is_child_known {
                self.settle(id);
            }
            let node = &mut self.nodes[id];
            (node.visits, node.wins) = (node.visits + 1, node.wins + win_rate);
            (win_rate, is_child_known) = (1.0 - win_rate, node.is_won.is_some());
        }
    }

    fn settle(&mut self, id: NodeId) {
        let node = &self.nodes[id];
        let known = |edge: &Edge<M>| self.child(edge).and_then(|child| child.is_won);
        if node.edges[..node.tried].iter().any(|edge| known(edge) == Some(false)) {
            self.nodes[id].is_won = Some(true);
        } else if node.edges.iter().all(|edge| known(edge) == Some(true)) {
            self.nodes[id].is_won = Some(false);
        }
    }

    /// A node's moves, best first: a known win, then the most visited, and known losses last.
    pub fn ranked<'a>(&self, node: &'a Node<M>) -> Vec<&'a Edge<M>> {
        let rank = |edge: &Edge<M>| match self.child(edge) {
            Some(child) => {
                let standing = child.is_won.map_or(1, |is_won| if is_won { 0 } else { 2 });
                (standing, child.visits, 1.0 - child.win_rate())
            }
            None => (1, 0, edge.prior),
        };
        let mut edges: Vec<_> = node.edges.iter().collect();
        edges.sort_by(|a, b| {
            let (a, b) = (rank(a), rank(b));
            (b.0, b.1).cmp(&(a.0, a.1)).then(b.2.total_cmp(&a.2))
        });
        edges
    }

    /// What lies below these moves from the root, if they have all been tried.
    pub fn into_subtree(mut self, moves: &[M]) -> Option<Tree<M>> {
        let mut top = ROOT;
        for &action in moves {
            let edge = self.nodes[top].edges.iter().find(|edge| edge.action == action)?;
            top = Some(edge.child as usize).filter(|&child| child != ROOT)?;
        }
        let mut nodes = vec![std::mem::take(&mut self.nodes[top])];
        let mut parent = 0;
        while parent < nodes.len() {
            for index in 0..nodes[parent].tried {
                let new_id = nodes.len() as u32;
                let old_id = std::mem::replace(&mut nodes[parent].edges[index].child, new_id);
                nodes.push(std::mem::take(&mut self.nodes[old_id as usize]));
            }
            parent += 1;
        }
        Some(Tree { nodes })
    }
}

/// Cheaper than sorting, since most moves are never tried.
fn bring_likeliest_forward<M>(edges: &mut [Edge<M>]) {
    // Priors are not negative, so their bits order them, and whole numbers compare sooner.
    let key = |(index, edge): (usize, &Edge<M>)| {
        i64::from(edge.prior.to_bits().cast_signed()) << 32 | i64::from(!(index as u32))
    };
    if let Some(likeliest) = edges.iter().enumerate().map(key).max() {
        edges.swap(0, !(likeliest as u32) as usize);
    }
}
