//! The sheep's world: a line, with a player on it.

pub struct Player {
    pub position: f32,
    pub holds_wheat: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Body {
    pub position: f32,
    pub bleats: u32,
}

impl Body {
    pub fn distance_to(&self, player: &Player) -> f32 {
        (player.position - self.position).abs()
    }

    pub fn sees(&self, player: &Player, range: f32) -> bool {
        self.distance_to(player) <= range
    }

    pub fn follow(&mut self, player: &Player) {
        if self.distance_to(player) > 2.0 {
            self.position += (player.position - self.position).signum();
        }
    }

    pub fn run_from(&mut self, player: &Player) {
        self.position -= 3.0 * (player.position - self.position).signum();
    }

    pub fn bleat(&mut self) {
        self.bleats += 1;
    }
}
