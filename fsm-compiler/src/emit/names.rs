//! The names of generated items, taken from the chart and kept distinct.

use std::collections::{BTreeMap, HashMap, HashSet};

use proc_macro2::{Ident, Span};

use crate::model::{Chart, ROOT, StateId, snake_case};
use crate::program::{Cell, Layout, Program, Slot, TimerId};
use crate::syntax::{is_name, unraw};

/// One thing that a state stores.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Data,
    Timer(TimerId),
    Stopwatch,
    Child,
}

pub struct Names {
    pub event: Ident,
    pub id: Ident,
    pub signal: Ident,
    pub raised: Ident,
    pub work: Ident,
    pub ending: Ident,
    /// The variant of a cell that holds nothing.
    pub off: Ident,
    pub deferred: Ident,
    pub marker: Ident,
    /// Indexed by state.
    pub states: Vec<StateNames>,
    /// Indexed by zone.
    pub views: Vec<Ident>,
    /// Each cell's field and type.
    pub cells: BTreeMap<Cell, (Ident, Ident)>,
    pub slots: BTreeMap<Slot, Ident>,
    /// The field and the struct that keep a state's arguments for histories and `previous`.
    pub saved: BTreeMap<StateId, (Ident, Ident)>,
    /// For each state that can outlive its embedded machine, the flag that `as_…_mut()` sets.
    pub lent_children: BTreeMap<StateId, Ident>,
    /// Indexed by procedure.
    pub procs: Vec<Ident>,
    /// What each piece of context is passed as: its own name, unless some pattern hides that.
    pub context: Vec<Ident>,
    /// The same for the time step.
    pub step: Option<Ident>,
}

pub struct StateNames {
    pub snake: String,
    /// In the id enum.
    pub id: Ident,
    /// In its zone's view and cells.
    pub variant: Ident,
    /// A region's field in its parent's view.
    pub view_field: Option<Ident>,
    /// The struct of its data, and the method that reaches it.
    pub data: Option<(Ident, Ident)>,
    /// The method that reaches its embedded machine.
    pub child: Option<Ident>,
    /// Its fields in its variant; for the machine, in the struct.
    pub parts: Vec<(Part, Ident)>,
}

/// Hands out names that differ from all before.
#[derive(Default)]
struct Namespace {
    taken: HashSet<String>,
    repeats: HashMap<String, usize>,
}

impl Namespace {
    fn text(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while !self.taken.insert(name.clone()) {
            let count = self.repeats.entry(wanted.to_owned()).or_insert(1);
            *count += 1;
            name = if wanted.starts_with(char::is_uppercase) {
                format!("{wanted}{count}")
            } else {
                format!("{wanted}_{count}")
            };
        }
        name
    }

    fn ident(&mut self, wanted: &str) -> Ident {
        ident(&self.text(wanted))
    }

    /// Keeps the user's token if it can, so that editors lead back to it.
    fn token(&mut self, wanted: &Ident) -> Ident {
        let name = self.text(&unraw(wanted));
        if name == unraw(wanted) { wanted.clone() } else { ident(&name) }
    }
}

/// A generated name, made legal if it happens to be a keyword.
pub fn ident(name: &str) -> Ident {
    match name {
        "self" | "Self" | "super" | "crate" | "_" => {
            Ident::new(&format!("{name}_"), Span::call_site())
        }
        _ if name == "gen" || !is_name(name) => Ident::new_raw(name, Span::call_site()),
        _ => Ident::new(name, Span::call_site()),
    }
}

impl Names {
    pub fn new(chart: &Chart, layout: &Layout, program: Option<&Program>) -> Self {
        let machine = unraw(chart.name());
        let mut types = Namespace::default();
        let mut fields = Namespace::default();
        let mut methods = Namespace::default();
        chart[ROOT].data.iter().for_each(|data| drop(fields.token(&chart[*data].field.name)));
        let event = types.ident(&format!("{machine}Event"));
        let id = types.ident(&format!("{machine}StateId"));
        let views: Vec<_> =
            layout.zones.iter().map(|zone| types.ident(&chart.view_name(zone.owner))).collect();
        let mut variants = Namespace::default();
        let states = state_names(chart, layout, &mut types, &mut fields, &mut methods);
        variants.taken.extend(states.iter().map(|state| unraw(&state.variant)));

        if chart.options.typestate.is_some() {
            types.taken.extend(chart.state_ids().map(|state| chart.typed_name(state)));
        }

        let cells = layout.cells().map(|cell| {
            let (Cell::Position(zone) | Cell::Inner(zone, _)) = cell;
            let owner = layout[zone].owner;
            let (field, ty) = match owner {
                ROOT => ("state".to_owned(), machine.clone()),
                _ => (states[owner.0].snake.clone(), unraw(&views[zone.0])),
            };
            let names = match cell {
                Cell::Position(_) if layout.is_plain(chart, zone) => {
                    (fields.ident(&field), views[zone.0].clone())
                }
                Cell::Position(_) => (fields.ident(&field), types.ident(&format!("{ty}Position"))),
                Cell::Inner(..) => {
                    (fields.ident(&format!("{field}_scope")), types.ident(&format!("{ty}Scope")))
                }
            };
            (cell, names)
        });
        let cells = cells.collect();

        let mut slots = BTreeMap::new();
        let mut saved = BTreeMap::new();
        let memory = &layout.memory;
        for state in chart.state_ids() {
            let snake = &states[state.0].snake;
            slots.extend(
                memory
                    .records_child(chart, state)
                    .then(|| (Slot::LastChild(state), fields.ident(&format!("last_in_{snake}")))),
            );
            slots.extend(
                memory
                    .has_way_back(state)
                    .then(|| (Slot::WayBack(state), fields.ident(&format!("before_{snake}")))),
            );
            let is_saved = memory.is_restored(state) && chart[state].arity > 0;
            saved.extend(is_saved.then(|| {
                let ty = types.ident(&format!("{machine}{}Arguments", unraw(&states[state.0].id)));
                (state, (fields.ident(&format!("last_{snake}_arguments")), ty))
            }));
        }

        let outliving = chart.state_ids().filter(|state| chart.outlives_its_child(*state));
        let lent_children = outliving
            .map(|state| (state, fields.ident(&format!("has_lent_{}", states[state.0].snake))))
            .collect();

        let hidden = hidden_names(chart);
        let passed_as = |name: &Ident| {
            if hidden.contains(&unraw(name)) {
                ident(&format!("lent_{}", unraw(name)))
            } else {
                name.clone()
            }
        };
        let procs = program.iter().flat_map(|program| &program.procs);
        Self {
            signal: types.ident(&format!("{machine}Signal")),
            raised: types.ident(&format!("{machine}Raised")),
            work: types.ident(&format!("{machine}Work")),
            ending: types.ident(&format!("{machine}Final")),
            off: variants.ident("Inactive"),
            deferred: fields.ident("deferred"),
            marker: fields.ident("marker"),
            procs: procs.map(|proc| methods.ident(&proc.name(chart))).collect(),
            context: chart.context.iter().map(|field| passed_as(&field.name)).collect(),
            step: chart.clock.as_ref().map(|field| passed_as(&field.name)),
            event,
            id,
            states,
            views,
            cells,
            slots,
            saved,
            lent_children,
        }
    }

    /// `exit_calm`, for private methods and locals about one state.
    pub fn about(&self, prefix: &str, state: StateId) -> Ident {
        ident(&format!("{prefix}_{}", self.states[state.0].snake))
    }

    /// `chase_target`, for a local that holds something of one state.
    pub fn local(&self, state: StateId, name: &Ident) -> Ident {
        ident(&format!("{}_{}", self.states[state.0].snake, unraw(name)))
    }

    /// The field that holds a part.
    pub fn part(&self, state: StateId, part: Part) -> Ident {
        let found = self.states[state.0].parts.iter().find(|(other, _)| *other == part);
        found.map_or_else(|| ident("data"), |(_, name)| name.clone())
    }

    /// The hidden method by which a host reaches the arguments of a final.
    pub fn final_accessor(name: &Ident) -> Ident {
        Ident::new(&format!("arguments_of_final_{}", snake_case(&unraw(name))), name.span())
    }
}

fn state_names(
    chart: &Chart,
    layout: &Layout,
    types: &mut Namespace,
    fields: &mut Namespace,
    methods: &mut Namespace,
) -> Vec<StateNames> {
    let mut ids = Namespace::default();
    let mut snakes = Namespace::default();
    let mut namesakes = HashMap::<_, usize>::new();
    for state in layout
        .zones
        .iter()
        .flat_map(|zone| zone.positions.iter().chain(zone.inner.iter().flatten()))
    {
        *namesakes.entry((layout.zone_of(*state), unraw(&chart[*state].name))).or_default() += 1;
    }
    let mut view_fields = HashMap::<_, Namespace>::new();
    let names = chart.state_ids().map(|state| {
        let own = &chart[state];
        let id = if state == ROOT { own.name.clone() } else { ids.token(&own.id_name) };
        let is_unique = namesakes.get(&(layout.zone_of(state), unraw(&own.name))) == Some(&1)
            && unraw(&id) == unraw(&own.id_name);
        let mut in_variant = Namespace::default();
        let fields = if state == ROOT { &mut *fields } else { &mut in_variant };
        let has_data = state != ROOT && !own.data.is_empty();
        let timers = layout.own_timers(state).map(|timer| {
            (Part::Timer(timer), if layout[timer].repeats() { "every" } else { "after" })
        });
        let parts = has_data
            .then_some((Part::Data, "data"))
            .into_iter()
            .chain(timers)
            .chain(own.has_stopwatch.then_some((Part::Stopwatch, "stopwatch")))
            .chain(own.embed.as_ref().map(|_| (Part::Child, "machine")));
        let is_region = own.parent.is_some_and(|parent| chart.is_parallel(parent));
        StateNames {
            snake: snakes.text(&chart.snake_name(state)),
            variant: if is_unique { own.name.clone() } else { id.clone() },
            id,
            view_field: is_region.then(|| {
                view_fields.entry(own.parent).or_default().ident(&chart.view_field(state))
            }),
            data: has_data.then(|| {
                (types.ident(&chart.data_name(state)), methods.ident(&chart.data_accessor(state)))
            }),
            child: own
                .embed
                .as_ref()
                .map(|_| methods.ident(&format!("as_{}", chart.snake_name(state)))),
            parts: parts.map(|(part, name)| (part, fields.ident(name))).collect(),
        }
    });
    names.collect()
}

/// The names that some pattern binds.
fn hidden_names(chart: &Chart) -> HashSet<String> {
    let bound = chart.rules.iter().flat_map(|rule| {
        let of_arms =
            rule.choices.iter().flat_map(|choice| &choice.arm).flat_map(|arm| &arm.bindings);
        rule.bindings
            .iter()
            .chain(of_arms)
            .map(|binding| &binding.name)
            .chain(rule.aliases.iter().map(|(alias, _)| alias))
    });
    bound.map(unraw).collect()
}
