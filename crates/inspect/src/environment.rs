//! Holds a module to what it declares, and to a target environment.
//!
//! Each op, type and enumerant may need a version, a capability or an extension. It is an error if the module does not
//! declare that, or if the environment that the user names, such as `vulkan1.1`, cannot offer it.

use spirula_ir::availability::{Need, NeedFinder};
use spirula_ir::grammar::{Availability, EnumKind, Version, capability};
use spirula_ir::target::{Shortfall, TargetEnv, Vce};
use spirula_ir::{Body, Context, Diagnostic, Module, Op, Set, names, op};

/// Where a module is to run.
#[derive(Clone, Debug)]
pub enum Environment {
    /// Any capability and extension, up to this version.
    Spirv(&'static str, Version),
    /// The same, without what only OpenCL has.
    Vulkan(&'static str, Version),
    /// Only what is listed.
    Listed(Vce),
}

impl Environment {
    /// Reads a `#spirv.target_env` or a `#spirv.vce`.
    pub fn listed(text: &str) -> Result<Self, String> {
        let holder = format!("module attributes {{spirv.wanted = {text}}} {{}}");
        let module = spirula_text::parse(holder.as_bytes(), &Default::default()).map_err(|fault| fault.message)?;
        let attrs = module.top.attrs(module.root());
        let triple = attrs.iter().find_map(|entry| Vce::from_attr(&module.context, entry.value));
        triple.map(Self::Listed).ok_or_else(|| "expected a #spirv.target_env or a #spirv.vce".into())
    }

    fn name(&self) -> &'static str {
        match self {
            Self::Spirv(name, _) | Self::Vulkan(name, _) => name,
            Self::Listed(_) => "the target environment",
        }
    }

    fn version(&self) -> Version {
        match self {
            Self::Spirv(_, version) | Self::Vulkan(_, version) | Self::Listed(Vce { version, .. }) => *version,
        }
    }

    /// What it lacks for a need. `offered` is its own list, or else what the module declares at its version.
    fn shortfall(&self, offered: Option<&TargetEnv>, need: &Need) -> Option<Shortfall> {
        let wanted = need.availability;
        let is_too_new = |it: &Availability| it.extensions.is_empty() && it.min_version > Some(self.version());
        // A capability that an extension provides brings its instructions to earlier versions.
        let mut enablers = wanted.capabilities.iter().filter_map(|&any| Need::of_capability(any));
        let is_late = is_too_new(wanted) && (need.is_capability() || enablers.all(|any| is_too_new(any.availability)));
        let late =
            (is_late && need.substitutes.is_none()).then_some(Shortfall::VersionOrExtension(wanted.min_version, &[]));
        let lack = late.or_else(|| offered?.shortfall(need));
        let is_opencl = !wanted.capabilities.is_empty() && wanted.capabilities.iter().all(|&any| is_beyond_vulkan(any));
        let is_refused = matches!(self, Self::Vulkan(..)) && is_opencl && need.substitutes.is_none();
        lack.or((is_refused && !need.is_capability()).then_some(Shortfall::Capability(wanted.capabilities)))
    }

    /// What a module declares that it may not.
    fn refusals(&self, declared: &Vce) -> Vec<String> {
        let (name, mut found) = (self.name(), Vec::new());
        if declared.version > self.version() {
            found.push(format!(
                "the module is SPIR-V {}, but {name} takes {} at most",
                declared.version,
                self.version()
            ));
        }
        let listed = if let Self::Listed(triple) = self { Some(TargetEnv::new(triple)) } else { None };
        let is_lacking = |&&capability: &&u32| match &listed {
            Some(listed) => !listed.has_capability(capability),
            None => matches!(self, Self::Vulkan(..)) && is_beyond_vulkan(capability),
        };
        let capabilities = declared.capabilities.iter().filter(is_lacking);
        let capabilities = capabilities.map(|&value| format!("capability {}", EnumKind::Capability.describe(value)));
        let extensions =
            declared.extensions.iter().filter(|own| listed.as_ref().is_some_and(|env| !env.has_extension(own)));
        let lacking = capabilities.chain(extensions.map(|own| format!("extension {}", own.escape_debug())));
        found.extend(lacking.map(|what| format!("the module declares the {what}, which {name} lacks")));
        found
    }
}

fn is_beyond_vulkan(capability: u32) -> bool {
    matches!(capability, capability::Kernel | capability::Addresses | capability::Linkage)
        || spirula_ir::target::implied_by(capability).iter().any(|&implied| is_beyond_vulkan(implied))
}

/// Visits what the table of availability asks of a `spirv.module` and of each op in it.
fn for_each_tabled_need(context: &Context, parent: &Body, module: Op, visit: &mut dyn FnMut(&Body, Op, &Need)) {
    let mut finder = NeedFinder::new(context);
    finder.of_op(parent, module).iter().for_each(|need| visit(parent, module, need));
    parent.nested(module).into_iter().for_each(|body| finder.in_body(body, visit));
}

fn declared(context: &Context, parent: &Body, module: Op) -> Option<Vce> {
    Vce::from_attr(context, parent.attr(module, names::VCE_TRIPLE)?)
}

/// Each use of something that its `spirv.module` does not declare, or that the environment lacks.
pub fn check(module: &Module, environment: Option<&Environment>) -> Vec<Diagnostic> {
    let (context, mut errors) = (&module.context, Vec::new());
    crate::for_each_module(&module.top, &mut |parent, root| {
        let triple = declared(context, parent, root);
        let own = triple.as_ref().map(TargetEnv::new);
        let refusals = environment.zip(triple.as_ref()).map(|(environment, triple)| environment.refusals(triple));
        errors.extend(refusals.into_iter().flatten().map(|message| *Diagnostic::new(parent.origin(root), message)));
        let offered = environment.and_then(|environment| match environment {
            Environment::Listed(listed) => Some(TargetEnv::new(listed)),
            _ => triple
                .clone()
                .map(|triple| TargetEnv::new(&Vce { version: triple.version.min(environment.version()), ..triple })),
        });
        let mut seen = Set::default();
        for_each_tabled_need(context, parent, root, &mut |body, op, need| {
            let undeclared = own.as_ref().and_then(|own| own.shortfall(need));
            let undeclared = undeclared.map(|lack| (lack, "the module does not declare".to_string()));
            let unoffered = || {
                // A module of an earlier version may use what the environment's version has removed.
                let is_old = |lack: &Shortfall| matches!(lack, Shortfall::Removed(_)) && own.is_some();
                let lack = environment?.shortfall(offered.as_ref(), need).filter(|lack| !is_old(lack))?;
                Some((lack, format!("{} lacks", environment?.name())))
            };
            let Some((lack, why)) = undeclared.or_else(unoffered) else { return };
            let place =
                if body.kind(op) == op::Module { String::new() } else { format!("'{}': ", body.kind(op).name()) };
            let message = format!("{place}{} needs {lack}, which {why}", need.subject);
            if seen.insert((body.origin(op).offset(), message.clone())) {
                errors.push(*Diagnostic::new(body.origin(op), message));
            }
        });
    });
    errors
}
