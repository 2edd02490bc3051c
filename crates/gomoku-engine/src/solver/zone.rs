//! Where a defender's stone could break a threatened VCF.

use kifune_gomoku::patterns::{Board, Class, Threat};
use kifune_gomoku::{Colour, Point, PointSet};

use super::Proof;
use super::replay::stoppers;

pub struct Zone {
    /// They may include forbidden points, and points that turn out not to defend.
    pub points: PointSet,
    /// False if the VCF depends on whether two threes are real. That can turn on stones anywhere.
    pub is_complete: bool,
}

impl Zone {
    /// The defender is to move.
    pub fn of(board: &mut Board, threat: &Proof) -> Zone {
        let mut zone = Zone { points: board.forcing_points(board.to_move()), is_complete: true };
        board.pass();
        zone.add_attack(board, threat);
        board.pass();
        zone
    }

    fn add_attack(&mut self, board: &mut Board, proof: &Proof) {
        let (attacker, attack) = (board.to_move(), proof.attack());
        self.points.insert(attack);
        let Some(five) = proof.threat().map(Proof::attack) else {
            return self.add_caro_row(board, attack, attacker);
        };
        self.is_complete &= board.threat(attack, attacker) != Threat::SuspectFour;
        board.make(attack);
        self.add_caro_row(board, five, attacker);
        for block in stoppers(board, five).iter() {
            self.points.insert(block);
            match proof.listed(block) {
                Some(next) => self.add_block(board, block, next),
                None => self.add_foul(board, block),
            }
        }
        board.undo();
    }

    fn add_block(&mut self, board: &mut Board, block: Point, next: &Proof) {
        let defender = board.to_move();
        if !next.is_five() {
            for direction in 0..4 {
                let is_four = |class| class >= Class::Four;
                self.points.extend(board.points_that_make(
                    (block, direction),
                    defender,
                    defender,
                    is_four,
                ));
            }
        }
        board.with_stone(block, defender, |board| self.add_attack(board, next));
    }

    /// A stone in one of the lines that make a point forbidden may make it legal.
    fn add_foul(&mut self, board: &Board, point: Point) {
        self.is_complete &= board.threat(point, Colour::Black) == Threat::Foul;
        self.add_lines(board, point, Colour::Black, Class::OpenThree);
    }

    /// One stone closes one end of a caro row, and a block may then close the other.
    fn add_caro_row(&mut self, board: &Board, five: Point, attacker: Colour) {
        if board.rule().is_caro() {
            self.add_lines(board, five, attacker, Class::Five);
        }
    }

    fn add_lines(&mut self, board: &Board, point: Point, colour: Colour, least: Class) {
        for (direction, class) in board.classes(point, colour).into_iter().enumerate() {
            if class >= least {
                self.points.extend(board.points_that_make(
                    (point, direction),
                    colour,
                    colour,
                    |_| true,
                ));
            }
        }
    }
}
