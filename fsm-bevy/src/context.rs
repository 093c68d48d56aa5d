//! Where in the world each part of a machine's context comes from.

use core::marker::PhantomData;

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_ecs::query::{IterQueryData, QueryData, QueryFilter, QueryItem};
use bevy_ecs::system::{SystemParam, SystemParamItem};

/// Says where a chart's `context` comes from: one of the types below, or a tuple of up to 12 of
/// them in the chart's order.
///
/// The [crate's documentation](crate#context) lists what each of them lends.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not say where a machine's context comes from",
    note = "write `&T` or `&mut T` for a component, and `Res<T>` or `ResMut<T>` for a resource",
    note = "wrap other system parameters in `fsm_bevy::Param`, and other query data in `fsm_bevy::Data`"
)]
pub trait Context: 'static {
    /// What is fetched from the machine's entity.
    #[doc(hidden)]
    type Own: IterQueryData + 'static;
    /// What is fetched once for all entities.
    #[doc(hidden)]
    type Shared: SystemParam + 'static;
    /// Machines take even a single part as a tuple.
    #[doc(hidden)]
    type Tuple: Context;
    /// The shared part, as plain references.
    #[doc(hidden)]
    type Held<'h, 'w: 'h, 's: 'h>;

    #[doc(hidden)]
    fn hold<'h, 'w: 'h, 's: 'h>(
        shared: &'h mut SystemParamItem<'w, 's, Self::Shared>,
    ) -> Self::Held<'h, 'w, 's>;
}

/// Any system parameter `P` as context, lent as `&mut P`.
pub struct Param<P>(PhantomData<P>);

/// Any query data `D` of the machine's entity as context, lent as `&mut` its item.
pub struct Data<D>(PhantomData<D>);

/// Turns what was fetched into what the chart declares.
///
/// The last parameter only implies that `'a` is the shortest lifetime, which `for<…>` cannot say.
pub trait Lend<'a, 'e, 'w, 's, Implied = &'a (&'e (), &'w (), &'s ())>: Context {
    type Lent;

    fn lend<'h: 'a>(
        own: &'a mut QueryItem<'e, 's, Self::Own>,
        held: &'a mut Self::Held<'h, 'w, 's>,
    ) -> Self::Lent
    where
        'w: 'h,
        's: 'h;
}

macro_rules! source {
    (
        [$($generics:tt)*] $source:ty: ($own:ty, $shared:ty),
        $held:ty, |$fetched:pat_param| $hold:expr,
        $lent:ty, |$item:pat_param, $param:pat_param| $lend:expr
    ) => {
        impl<$($generics)*> Context for $source {
            type Own = $own;
            type Shared = $shared;
            type Tuple = (Self,);
            type Held<'a, 'w: 'a, 's: 'a> = $held;

            #[inline]
            fn hold<'h, 'w: 'h, 's: 'h>(
                $fetched: &'h mut SystemParamItem<'w, 's, Self::Shared>,
            ) -> Self::Held<'h, 'w, 's> {
                $hold
            }
        }

        impl<'a, 'e, 'w, 's, $($generics)*> Lend<'a, 'e, 'w, 's> for $source {
            type Lent = $lent;

            #[inline]
            fn lend<'h: 'a>(
                $item: &'a mut QueryItem<'e, 's, Self::Own>,
                $param: &'a mut Self::Held<'h, 'w, 's>,
            ) -> Self::Lent where 'w: 'h, 's: 'h {
                $lend
            }
        }
    };
}

/// One row for each source on the entity: its generics, itself, what it fetches, what it lends, and how.
macro_rules! own_sources {
    ($($generics:tt $source:ty: $own:ty => $lent:ty, |$item:ident| $lend:expr;)*) => {$(
        source!($generics $source: ($own, ()), (), |_| {}, $lent, |$item, _| $lend);
    )*};
}

/// Likewise for the others, with how it is held and then how that is lent.
macro_rules! shared_sources {
    ($($generics:tt $source:ty: $shared:ty => $lent:ty, |$param:ident| $hold:expr, $lend:expr;)*) => {$(
        source!($generics $source: ((), $shared), $lent, |$param| $hold, $lent, |_, $param| $lend);
    )*};
}

own_sources! {
    [] Entity: Self => Entity, |entity| *entity;
    [T: Component] &'static T: Self => &'a T, |component| component;
    [T: Component<Mutability = Mutable>] &'static mut T: Self => &'a mut T, |component| component;
    [T: Component<Mutability = Mutable>] Mut<'static, T>: &'static mut T => &'a mut Mut<'e, T>,
        |component| component;
    [T: Component] Option<&'static T>: Self => Option<&'a T>, |component| *component;
    [T: Component] Has<T>: Self => bool, |has| *has;
    [D: IterQueryData + 'static] Data<D>: D => &'a mut QueryItem<'e, 's, D>, |item| item;
}

shared_sources! {
    [T: Resource] Res<'static, T>: Self => &'a T, |resource| resource, resource;
    [T: Resource<Mutability = Mutable>] ResMut<'static, T>: Self => &'a mut T,
        |resource| resource, resource;
    [T: Resource] Option<Res<'static, T>>: Self => Option<&'a T>,
        |resource| resource.as_deref(), *resource;
    [T: Component, F: QueryFilter + 'static] Single<'static, 'static, &'static T, F>: Self => &'a T,
        |single| single, single;
    [D: QueryData + 'static, F: QueryFilter + 'static] Query<'static, 'static, D, F>: Self
        => &'a Query<'w, 's, D, F>, |query| query, query;
    [] Commands<'static, 'static>: Self => &'a mut Commands<'w, 's>, |commands| commands, commands;
    [P: SystemParam + 'static] Param<P>: P => &'a mut SystemParamItem<'w, 's, P>,
        |param| param, param;
}

macro_rules! tuple {
    ($(($part:ident, $own:ident, $shared:ident)),*) => {
        impl<$($part: Context),*> Context for ($($part,)*) {
            type Own = ($($part::Own,)*);
            type Shared = ($($part::Shared,)*);
            type Tuple = Self;
            type Held<'h, 'w: 'h, 's: 'h> = ($($part::Held<'h, 'w, 's>,)*);

            #[inline]
            #[allow(clippy::unused_unit, reason = "the empty tuple")]
            fn hold<'h, 'w: 'h, 's: 'h>(
                ($($shared,)*): &'h mut SystemParamItem<'w, 's, Self::Shared>,
            ) -> Self::Held<'h, 'w, 's> {
                ($($part::hold($shared),)*)
            }
        }

        impl<'a, 'e, 'w, 's, $($part: Lend<'a, 'e, 'w, 's>),*> Lend<'a, 'e, 'w, 's> for ($($part,)*) {
            type Lent = ($($part::Lent,)*);

            #[inline]
            #[allow(clippy::unused_unit, reason = "the empty tuple")]
            fn lend<'h: 'a>(
                ($($own,)*): &'a mut QueryItem<'e, 's, Self::Own>,
                ($($shared,)*): &'a mut Self::Held<'h, 'w, 's>,
            ) -> Self::Lent where 'w: 'h, 's: 'h {
                ($($part::lend($own, $shared),)*)
            }
        }
    };
}

variadics_please::all_tuples!(tuple, 0, 12, Part, own, shared);
