//! Types that a machine cannot store, where rustc would give many errors or the wrong advice.

use syn::{Lifetime, Type};

use super::Field;
use super::build::Builder;
use crate::diagnostic::Site;
use crate::syntax::{type_path, unraw};

impl Builder<'_> {
    pub(super) fn refuse_short_borrow(&mut self, field: &mut Field) {
        let Type::Reference(reference) = &mut field.ty else { return };
        if reference.lifetime.is_none() {
            let name = &field.name;
            let span = reference.and_token.span;
            self.errors.error(
                span,
                format!("`{name}` is stored in the machine, so its `&` needs a lifetime"),
                "to borrow it for each call, make it `context`; to keep it, write `&'static` or give the machine a lifetime",
            );
            reference.lifetime = Some(Lifetime::new("'static", span));
            self.errors.leave_out(unraw(name));
        }
    }

    /// Reports it if so.
    pub(super) fn embeds_itself(&mut self, child: &Type, site: Site) -> bool {
        let name = self.chart.name();
        let is_itself =
            type_path(child).is_some_and(|path| path.is_ident(name) || path.is_ident("Self"));
        if is_itself {
            let help = "a child is stored inside its host, so name another machine";
            self.errors.error(site, format!("`{name}` cannot embed itself"), help);
            // Nothing is known of the finals of the machine that was meant.
            self.errors.leave_out("final");
        }
        is_itself
    }
}
