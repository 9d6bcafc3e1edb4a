//! The rules for entry points, their execution modes and their interfaces, and for the calls and the linkage of
//! functions.
//!
//! An interface must list the global variables that the entry point's function names, and those that its callees name.
//! So what each function names is gathered once, and each entry point follows the calls from there.

use crate::Options;
use crate::validator::{Validator, operand, operands_from};
use spirula_decode::index::Inst;
use spirula_ir::grammar::execution_model::{TessellationControl, TessellationEvaluation};
use spirula_ir::grammar::opcode::*;
use spirula_ir::grammar::words::HEADER_WORDS;
use spirula_ir::grammar::{
    EnumKind, Version, capability, execution_mode as mode, execution_model, linkage_type, storage_class,
};
use spirula_ir::{Map, Set};

/// How many steps beyond one per word may go into following calls. Entry points times functions is quadratic.
const STEPS: usize = 1 << 20;

/// A stage, whether it needs a mode of the group, and a group of which it may have only one.
const MODE_GROUPS: [(u32, bool, &[u32]); 7] = {
    use execution_model::{Fragment, Geometry, TessellationEvaluation as Tessellation};
    use mode::*;
    [
        (Fragment, true, &[OriginUpperLeft, OriginLowerLeft]),
        (Fragment, false, &[DepthGreater, DepthLess, DepthUnchanged]),
        (Tessellation, false, &[SpacingEqual, SpacingFractionalEven, SpacingFractionalOdd]),
        (Tessellation, false, &[Triangles, Quads, Isolines]),
        (Tessellation, false, &[VertexOrderCw, VertexOrderCcw]),
        (Geometry, true, &[InputPoints, InputLines, InputLinesAdjacency, Triangles, InputTrianglesAdjacency]),
        (Geometry, true, &[OutputPoints, OutputLineStrip, OutputTriangleStrip]),
    ]
};

/// The function or graph of an entry point, its name and its interface.
pub fn entry_point<'a>(inst: Inst<'a>) -> (u32, Vec<u8>, &'a [u32]) {
    let first = match inst.opcode {
        GraphEntryPointARM => 0,
        EntryPoint => 1,
        _ => 2,
    };
    let (name, interface) = inst.string(operands_from(inst, first + 1)).unwrap_or_default();
    (operand(inst, first), name, interface)
}

/// For each function, the functions and the global variables that it names.
type NamedByFunction = Map<u32, Vec<u32>>;

impl Validator<'_> {
    pub fn check_entry_points(&self, options: Options) {
        let is_entry = |inst: &Inst<'_>| matches!(inst.opcode, EntryPoint | ConditionalEntryPointINTEL);
        let functions: Set<u32> = self.globals().filter(is_entry).map(|inst| entry_point(inst).0).collect();
        if !options.is_unfinished && self.index.words.len() > HEADER_WORDS {
            let has_graphs = self.has_any(&[capability::GraphARM]);
            let is_entered = match has_graphs {
                true => self.globals().any(|inst| inst.opcode == GraphEntryPointARM),
                false => !functions.is_empty() || self.has_any(&[capability::Linkage]),
            };
            let lacks = if has_graphs { "no graph entry point" } else { "no entry point, and no Linkage capability" };
            self.require(is_entered, self.index.at(HEADER_WORDS), &format!("the module has {lacks}"));
        }
        let mut modes = Set::default();
        for inst in self.globals().filter(|inst| matches!(inst.opcode, ExecutionMode | ExecutionModeId)) {
            self.require(functions.contains(&operand(inst, 0)), inst, "its function is not an entry point");
            modes.insert((operand(inst, 0), operand(inst, 1)));
            let is_empty = match operand(inst, 1) {
                mode::LocalSize => operands_from(inst, 2).contains(&0),
                mode::LocalSizeId => operands_from(inst, 2).iter().any(|&size| self.integer(size) == Some(0)),
                _ => false,
            };
            self.require(!is_empty, inst, "a workgroup cannot have a size of 0");
        }
        let uses = self.check_functions(&functions);
        let (mut names, mut steps) = (Set::default(), STEPS + self.index.words.len());
        for inst in self.globals().filter(|inst| inst.opcode == EntryPoint) {
            let (model, (function, name, interface)) = (operand(inst, 0), entry_point(inst));
            self.require(self.def(function).opcode == Function, inst, "it must name a function");
            self.require(self.type_of(function).opcode == TypeVoid, inst, "its function must return nothing");
            self.require(names.insert((model, name)), inst, "another entry point has its name and execution model");
            let stage = if model == TessellationControl { TessellationEvaluation } else { model };
            for &(_, is_needed, group) in MODE_GROUPS.iter().filter(|group| group.0 == stage) {
                let count = group.iter().filter(|&&mode| modes.contains(&(function, mode))).count();
                if count > 1 || is_needed && count == 0 {
                    let list: Vec<_> = group.iter().map(|&mode| EnumKind::ExecutionMode.describe(mode)).collect();
                    let how_many = if is_needed { "exactly" } else { "at most" };
                    self.fail(inst, format!("it must have {how_many} one of the execution modes {}", list.join(", ")));
                }
            }
            self.check_interface(inst, function, interface, &uses, &mut steps);
        }
    }

    fn is_global_variable(&self, id: u32) -> bool {
        matches!(self.def(id).opcode, Variable | UntypedVariableKHR)
            && operand(self.def(id), 0) != storage_class::Function
    }

    fn check_functions(&self, entry_points: &Set<u32>) -> NamedByFunction {
        let mut uses = NamedByFunction::default();
        for (header, body) in self.routines(Function) {
            let (id, mut named, mut has_body) = (header.words[1], Vec::new(), false);
            for inst in body {
                has_body |= inst.opcode == Label;
                if inst.opcode == FunctionCall {
                    let callee = operand(inst, 0);
                    self.require(self.def(callee).opcode == Function, inst, "it must call a function");
                    self.require(!entry_points.contains(&callee), inst, "an entry point cannot be called");
                    let parameters = operands_from(self.def(operand(self.def(callee), 1)), 1).iter().copied();
                    let fit = operands_from(inst, 1).iter().map(|&argument| self.type_id(argument)).eq(parameters);
                    self.require(fit, inst, "the arguments must have the number and the types of the parameters");
                    named.push(callee);
                }
                self.for_each_id(inst, &mut |used, _| named.extend(self.is_global_variable(used).then_some(used)));
            }
            let linkage = self.linkage(id);
            self.require(
                linkage.is_none() || !entry_points.contains(&id),
                header,
                "an entry point cannot have linkage",
            );
            let agrees = has_body != (linkage == Some(linkage_type::Import));
            self.require(agrees, header, "a function must have either a body or Import linkage");
            named.sort_unstable();
            named.dedup();
            uses.insert(id, named);
        }
        uses
    }

    fn check_interface(
        &self,
        inst: Inst<'_>,
        function: u32,
        interface: &[u32],
        uses: &NamedByFunction,
        steps: &mut usize,
    ) {
        let lists_all = self.index.version >= Version::new(1, 4);
        let belongs = |id: u32| {
            self.is_global_variable(id)
                && (lists_all || matches!(operand(self.def(id), 0), storage_class::Input | storage_class::Output))
        };
        let (mut listed, mut built_in_structs) = (Set::default(), Map::default());
        for &id in interface {
            let kinds = if lists_all { "global variables" } else { "inputs and outputs before SPIR-V 1.4" };
            if !belongs(id) {
                self.fail(inst, format!("its interface can list only {kinds}"));
            }
            self.require(listed.insert(id) || !lists_all, inst, "its interface lists a variable twice");
            if self.is_built_in_struct(operand(self.type_of(id), 1)) {
                let is_alone = *built_in_structs.entry(operand(self.def(id), 0)).or_insert(id) == id;
                self.require(is_alone, inst, "its interface has two structs of built-ins in one storage class");
            }
        }
        let (mut seen, mut pending) = (Set::default(), vec![function]);
        while let Some(id) = pending.pop().filter(|_| *steps > 0) {
            if belongs(id) && !listed.contains(&id) {
                return self.fail(inst, format!("its interface lacks {}, which it uses", self.describe(id)));
            }
            let named = uses.get(&id).map_or(&[][..], Vec::as_slice);
            *steps = steps.saturating_sub(named.len());
            pending.extend(named.iter().filter(|&&next| seen.insert(next)));
        }
    }

    /// A variable's name, or else its id.
    fn describe(&self, id: u32) -> std::string::String {
        let mut notes = self.annotations.of(id).map(|note| self.index.at(note.offset as usize));
        match notes.find(|note| note.opcode == Name).and_then(|name| name.string(&name.words[1..]).ok()) {
            Some((name, _)) if !name.is_empty() => format!("\"{}\"", name.escape_ascii()),
            _ => format!("the variable with the id {id}"),
        }
    }
}
