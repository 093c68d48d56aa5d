//! The public names that states give rise to.

use heck::ToSnakeCase;

use super::{Chart, Kind, ROOT, StateId};
use crate::syntax::unraw;

impl Chart {
    /// `gun_idle`
    pub fn snake_name(&self, state: StateId) -> String {
        snake_case(&unraw(&self[state].id_name))
    }

    /// The type of a region's view, or the machine's: `SoldierLegs`, `SoldierState`.
    pub fn view_name(&self, owner: StateId) -> String {
        let suffix = if owner == ROOT { "State".to_owned() } else { unraw(&self[owner].id_name) };
        format!("{}{suffix}", unraw(self.name()))
    }

    /// A region's field in its parent's view: `legs`.
    pub fn view_field(&self, region: StateId) -> String {
        snake_case(&unraw(&self[region].name))
    }

    /// The struct of a state's arguments and locals: `SoldierChaseData`.
    pub fn data_name(&self, state: StateId) -> String {
        format!("{}{}Data", unraw(self.name()), unraw(&self[state].id_name))
    }

    /// The method that reaches a state's data, where `as_state` does not reach an embedded machine.
    pub fn data_accessor(&self, state: StateId) -> String {
        let suffix = if self[state].embed.is_some() { "_data" } else { "" };
        format!("as_{}{suffix}", self.snake_name(state))
    }

    /// The typestate view of a leaf, `DoorLocked`, or for the machine the enum of them all, `DoorTyped`.
    pub fn typed_name(&self, state: StateId) -> String {
        let suffix = if state == ROOT { "Typed".to_owned() } else { unraw(&self[state].id_name) };
        format!("{}{suffix}", unraw(self.name()))
    }

    /// The enum of the views that an event can lead to: `DoorLockedOnUnlock`.
    pub fn fork_name(&self, leaf: StateId, event: usize) -> String {
        format!("{}On{}", self.typed_name(leaf), unraw(&self.variants()[event].ident))
    }

    /// Everything public that a state adds.
    pub fn public_items(&self, state: StateId) -> Vec<String> {
        let mut items =
            vec![format!("{}StateId::{}", unraw(self.name()), unraw(&self[state].id_name))];
        let mut accessors = Vec::new();
        if let (Kind::Region, Some(parent)) = (self[state].kind, self[state].parent) {
            items.extend([
                self.view_name(state),
                format!("{} {{ {} }}", self.path(parent), self.view_field(state)),
            ]);
        }
        if !self[state].data.is_empty() {
            items.push(self.data_name(state));
            accessors.push(self.data_accessor(state));
        }
        if self[state].embed.is_some() {
            accessors.push(format!("as_{}", self.snake_name(state)));
        }
        items.extend(
            accessors.iter().flat_map(|name| [format!("{name}()"), format!("{name}_mut()")]),
        );
        items
    }
}

/// Leaves alone a name that would not survive, such as `_1`.
pub fn snake_case(name: &str) -> String {
    let snake = name.to_snake_case();
    if snake.starts_with(char::is_alphabetic) { snake } else { name.to_owned() }
}
