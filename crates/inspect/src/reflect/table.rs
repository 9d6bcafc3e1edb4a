//! A reflection as the aligned tables that `spirula info` prints for people. It adds no facts to those of the JSON.

use super::{Field, Interface, Reflection, Triple, Variable};
use std::fmt::{self, Display, Formatter};

type Row = Vec<String>;

/// A column is never padded to more than this, so that one long name does not widen every row.
const WIDEST: usize = 48;

fn cell(value: Option<impl Display>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// Columns that no row fills are left out, and so is a table without rows.
fn table(out: &mut Formatter<'_>, title: &str, headings: &[&str], mut rows: Vec<Row>) -> fmt::Result {
    if rows.is_empty() {
        return Ok(());
    }
    rows.iter_mut().flatten().for_each(|cell| *cell = crate::printable(cell).into_owned());
    let width = |column: usize| {
        let widest = rows.iter().map(|row| row[column].chars().count()).max().filter(|&widest| widest > 0)?;
        Some((column, widest.max(headings[column].len()).min(WIDEST)))
    };
    let widths: Vec<_> = (0..headings.len()).filter_map(width).collect();
    writeln!(out, "\n{title}")?;
    for row in [&headings.iter().map(|&heading| heading.into()).collect()].into_iter().chain(&rows) {
        let line: String = widths.iter().map(|&(column, width)| format!("  {:width$}", row[column])).collect();
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}

const VARIABLE: [&str; 5] = ["name", "type", "offset", "size", "notes"];

fn add_members(rows: &mut Vec<Row>, leading: usize, members: &[Field], depth: usize) {
    for (index, member) in members.iter().enumerate() {
        let notes = [
            member.array_stride.map(|stride| format!("stride {stride}")),
            member.matrix_stride.map(|stride| format!("matrix stride {stride}")),
            member.row_major.then(|| "row major".into()),
            member.location.map(|location| format!("location {location}")),
            member.built_in.clone(),
        ];
        let name = format!("{}.{}", "  ".repeat(depth), member.name.clone().unwrap_or(index.to_string()));
        let notes = notes.into_iter().flatten().collect::<Vec<_>>().join(", ");
        let own = [name, member.ty.clone(), cell(member.offset), cell(member.size), notes];
        rows.push(vec![String::new(); leading].into_iter().chain(own).collect());
        add_members(rows, leading, &member.members, depth + 1);
    }
}

/// A row for each variable, after some cells of its own, and a row for each member.
fn variables<'a>(
    out: &mut Formatter<'_>,
    title: &str,
    leading: &[&str],
    list: impl Iterator<Item = (Row, &'a Variable, String)>,
) -> fmt::Result {
    let mut rows = Vec::new();
    for (mut row, variable, note) in list {
        let name = variable.name.as_ref().unwrap_or(&variable.symbol);
        row.extend([name.clone(), variable.ty.clone(), String::new(), cell(variable.size), note]);
        rows.push(row);
        add_members(&mut rows, leading.len(), &variable.members, 1);
    }
    table(out, title, &[leading, &VARIABLE].concat(), rows)
}

fn interface(out: &mut Formatter<'_>, title: &str, list: &[Interface]) -> fmt::Result {
    let rows =
        list.iter().map(|it| (vec![cell(it.location), cell(it.component)], &it.variable, cell(it.built_in.as_ref())));
    variables(out, title, &["location", "component"], rows)
}

impl Display for Reflection {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        writeln!(
            out,
            "{} addressing, {} memory model",
            cell(self.addressing_model.as_ref()),
            cell(self.memory_model.as_ref())
        )?;

        let entry_points = self.entry_points.iter().map(|entry| {
            let axis = |(size, id): (u32, Option<u32>)| format!("{size}{}", cell(id.map(|id| format!(" (id {id})"))));
            let size = entry.workgroup_size.into_iter().flatten().zip(entry.workgroup_size_spec_ids).map(axis);
            vec![
                entry.name.clone(),
                entry.execution_model.clone(),
                size.collect::<Vec<_>>().join(" x "),
                entry.execution_modes.join(", "),
            ]
        });
        table(out, "Entry points", &["name", "model", "workgroup", "modes"], entry_points.collect())?;

        let bindings = self.bindings.iter().map(|it| {
            (vec![cell(it.set), cell(it.binding), it.descriptor_type.into()], &it.variable, it.access.into())
        });
        variables(out, "Bindings", &["set", "binding", "descriptor"], bindings)?;
        variables(out, "Push constants", &[], self.push_constants.iter().map(|it| (Vec::new(), it, String::new())))?;
        interface(out, "Inputs", &self.inputs)?;
        interface(out, "Outputs", &self.outputs)?;

        let constants = self.spec_constants.iter().map(|it| {
            vec![cell(it.id), it.name.as_ref().unwrap_or(&it.symbol).clone(), it.ty.clone(), it.default.clone()]
        });
        table(out, "Specialization constants", &["id", "name", "type", "default"], constants.collect())?;

        let mut tensors = Vec::new();
        for graph in &self.graphs {
            let mut name = Some(&graph.name);
            for (role, list) in [("input", &graph.inputs), ("output", &graph.outputs), ("constant", &graph.constants)] {
                tensors.extend(
                    list.iter().map(|it| vec![cell(name.take()), format!("{role} {}", it.index), it.ty.clone()]),
                );
            }
        }
        table(out, "Graphs", &["graph", "tensor", "type"], tensors)?;

        let all = &self.requirements;
        let listed = |title: &str, triple: &Triple| {
            vec![
                title.into(),
                triple.version.clone(),
                [&triple.capabilities[..], &triple.extensions].concat().join(", "),
            ]
        };
        let mut rows: Vec<Row> = all.declared.iter().map(|triple| listed("declared", triple)).collect();
        rows.push(listed("needed", &all.needed));
        for (title, list) in [("missing", &all.missing), ("no use found", &all.no_use_found)] {
            rows.extend((!list.is_empty()).then(|| vec![title.into(), String::new(), list.join(", ")]));
        }
        table(out, "Requirements", &["", "version", "capabilities and extensions"], rows)
    }
}
