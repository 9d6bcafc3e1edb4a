//! A module must declare the version, the capability or the extension that each instruction and enumerant needs.

use crate::validator::text;
use crate::validator::{Validator, operand};
use spirula_decode::index::Inst;
use spirula_ir::availability::{Need, Source};
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::{Availability, EnumKind, InstructionSet};
use spirula_ir::target::first_version_with;

/// Whether any module may use it. Nearly everything is so, and this spares it the search.
#[inline]
fn is_universal(it: &Availability) -> bool {
    it.capabilities.is_empty() && it.max_version.is_none() && it.min_version.is_some_and(|first| first.minor == 0)
}

impl Validator<'_> {
    pub fn require_need(&self, inst: Inst<'_>, need: &Need) {
        if let Some(lack) = self.declared.shortfall(need).filter(|_| !self.options.skips_needs) {
            self.fail(inst, format!("{} needs {lack}, which the module does not declare", need.subject));
        }
    }

    /// Requires one of these capabilities, for a use that the grammar does not tie to them.
    pub fn require_capability(&self, inst: Inst<'_>, subject: &str, any: &[u32]) {
        let names = || crate::names::any_enumerant(EnumKind::Capability, any);
        require!(
            self,
            self.has_any(any),
            inst,
            "{subject} needs the capability {}, which the module does not declare",
            names()
        );
    }

    pub(super) fn check_enumerant_needs(&self, inst: Inst<'_>, kind: EnumKind, value: u32) {
        // Debug information only speaks of storage classes and the like.
        if self.is_debug(inst) {
            return;
        }
        for enumerant in kind.enumerants_of(value).filter(|it| !is_universal(it.availability())) {
            self.require_need(inst, &Need::of_enumerant(kind, enumerant, Source::Op));
            // AMD's extension stands in only for the first three.
            if kind == EnumKind::GroupOperation && value > spirula_ir::grammar::group_operation::ExclusiveScan {
                self.require_capability(inst, enumerant.name(), enumerant.availability().capabilities);
            }
        }
    }

    pub(super) fn check_instruction_needs(&self, inst: Inst<'_>) {
        if !is_universal(inst.grammar().availability()) {
            self.require_need(inst, &Need::of_instruction(inst.grammar(), Source::Op));
        }
        match inst.opcode {
            Extension => {
                let name = text(inst.words);
                let first = first_version_with(&name);
                require!(self, self.index.version >= first, inst, "{name} needs SPIR-V {first} or later");
            }
            ExtInstImport => {
                let import = self.imports.get(&inst.words[0]).copied().unwrap_or_default();
                let is_known = import.known.is_some() || import.is_non_semantic;
                require!(self, is_known, inst, "the set \"{}\" is not known", text(inst.operands()).escape_debug());
                let is_declared = self.is_since(6) || self.declared.has_extension("SPV_KHR_non_semantic_info");
                let message = "a non-semantic set needs SPIR-V 1.6 or the extension SPV_KHR_non_semantic_info";
                self.require(is_declared || !import.is_non_semantic, inst, message);
            }
            ExtInst | ExtInstWithForwardRefsKHR => {
                let is_import = self.def(operand(inst, 0)).opcode == ExtInstImport;
                self.require(is_import, inst, "its set must be an OpExtInstImport");
                let may_look_ahead =
                    inst.opcode == ExtInst || self.import_of(inst).is_some_and(|it| it.is_non_semantic);
                self.require(may_look_ahead, inst, "only a non-semantic instruction can refer ahead");
                let grammar = self.extended_grammar(inst).filter(|it| it.set == Some(InstructionSet::GL));
                if let Some(grammar) = grammar.filter(|it| it.name().contains("Interpolate")) {
                    self.require_capability(inst, grammar.name(), grammar.availability().capabilities);
                }
            }
            _ => {}
        }
    }
}
