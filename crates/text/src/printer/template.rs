//! Ops that bring their own syntax, as those of the LLVM dialect do. They are printed, and never parsed.
//!
//! In a template, `$0` is an operand and `$*` all but the successors' arguments; `#0` and `#*` are their types, and
//! `#r` is the result's. `^0` is a successor with its arguments, and `@0` an item of the op's data. `{}` is
//! the op's other attributes. `&a` is the arguments of its nested body, and `&b` that body, if it has one.

use super::Printer;
use spirula_ir::syntax::{RegionStyle, Writer};
use spirula_ir::{Body, Op, names};

impl Printer<'_> {
    pub(super) fn templated_op(&mut self, op: Op) -> Option<()> {
        let (context, body) = (self.context, self.body);
        let text = |name| std::str::from_utf8(context.bytes(body.attr(op, name)?.as_string()?)).ok();
        let (template, name, data) =
            (text(names::TEMPLATE)?, text(names::OP_NAME)?, body.attr(op, names::TEMPLATE_DATA)?);
        self.put(name);
        self.expand(op, body, template, context.items(data)?)
    }

    /// `self` prints the op's own body once the template has reached that; `outer` is the one that holds the op.
    fn expand(&mut self, op: Op, outer: &Body, mut rest: &str, data: &[spirula_ir::Attr]) -> Option<()> {
        let (operands, mut edges) = (outer.own_operands(op), outer.edges(op));
        while let Some(at) = rest.find(['$', '#', '^', '@', '&', '{', '\n']) {
            if rest[at..].starts_with('&') && std::ptr::eq(self.body, outer) {
                self.put(&rest[..at]).in_nested(op, |inner| _ = inner.expand(op, outer, &rest[at..], data));
                return Some(());
            }
            let (sigil, after) = (rest.as_bytes()[at], &rest[at + 1..]);
            self.put(&rest[..at]);
            let digits = after.bytes().take_while(u8::is_ascii_digit).count();
            let (number, letter) = (after[..digits].parse::<usize>().ok(), after.bytes().next());
            rest = after.get(digits.max(1)..).unwrap_or_default();
            match (sigil, number, letter) {
                (b'$', None, _) => self.values(operands),
                (b'$', Some(position), _) => self.value(*operands.get(position)?),
                (b'#', None, Some(b'r')) => self.ty(outer.result_type(op)?),
                (b'#', None, _) => self.types_of(operands),
                (b'#', Some(position), _) => self.types_of(&[*operands.get(position)?]),
                (b'@', Some(position), _) => self.attr(*data.get(position)?),
                (b'^', ..) => match edges.next()? {
                    (block, []) => self.label(block),
                    (block, arguments) => {
                        self.label(block).put("(").values(arguments).put(" : ").types_of(arguments).put(")")
                    }
                },
                (b'&', _, Some(b'a')) => {
                    self.list(self.body.arguments(self.body.entry()?), |this, &value| this.argument(value, &[]))
                }
                (b'&', ..) if self.body.entry().is_none() => self,
                (b'&', ..) => self.put(" ").region(outer.kind(op), Body::ROOT, RegionStyle::WITHOUT_ARGUMENTS),
                (b'{', _, Some(b'}')) => {
                    self.attrs_except(op, &[names::OP_NAME, names::TEMPLATE, names::TEMPLATE_DATA])
                }
                _ => {
                    rest = after;
                    if sigil == b'{' { self.put("{") } else { self.put("\n").start_line() }
                }
            };
        }
        self.put(rest);
        Some(())
    }
}
