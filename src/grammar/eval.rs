//! Variables, and the expressions over them.

use std::collections::{HashMap, HashSet};

use super::fault::Stop;
use super::syntax::{Expr, Name, Variable};
use super::value::{Operator, Value};

const MOST_ELEMENTS: usize = 10_000_000;

/// The numbers of up to two values in the data from which another was computed. That is how a loop is known to be
/// governed by a count.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Origins([Option<u32>; 2]);

impl Origins {
    pub fn of(value: usize) -> Self {
        Self([u32::try_from(value).ok(), None])
    }

    pub fn values(self) -> impl Iterator<Item = usize> {
        self.0.into_iter().flatten().map(|value| value as usize)
    }

    pub fn holds(self, value: usize) -> bool {
        self.values().any(|own| own == value)
    }

    pub fn with(self, other: Self) -> Self {
        let first = self.0[0].or(other.0[0]);
        Self([first, [self.0[1], other.0[0], other.0[1]].into_iter().flatten().find(|&value| Some(value) != first)])
    }
}

type Slot = (Value, Origins);

#[derive(Clone, Default)]
struct Storage {
    scalar: Option<Slot>,
    elements: HashMap<Vec<Value>, Slot>,
    /// How often each value is among the elements. Made when `INARRAY` first asks.
    tally: Option<HashMap<Value, usize>>,
}

impl Storage {
    fn put(&mut self, indices: &[Value], slot: Option<Slot>) -> Option<Slot> {
        if indices.is_empty() {
            return std::mem::replace(&mut self.scalar, slot);
        }
        if let Some((tally, (value, _))) = self.tally.as_mut().zip(slot.as_ref()) {
            *tally.entry(value.canonical()).or_default() += 1;
        }
        let old = match slot {
            Some(slot) => self.elements.insert(indices.to_vec(), slot),
            None => self.elements.remove(indices),
        };
        if let Some(count) =
            self.tally.as_mut().zip(old.as_ref()).and_then(|(tally, (value, _))| tally.get_mut(&value.canonical()))
        {
            *count -= 1;
        }
        old
    }
}

enum Undo {
    Set(Name, Vec<Value>, Option<Slot>),
    Unset(Name, Box<Storage>),
}

pub struct Memory<'g> {
    names: &'g [String],
    variables: Vec<Storage>,
    /// How to take changes back, for a tape that tries again.
    trail: Option<Vec<Undo>>,
    /// Work that is left. Every command costs one, and arithmetic on long numbers more.
    pub steps: u64,
}

impl<'g> Memory<'g> {
    pub fn new(names: &'g [String], undoable: bool, steps: u64) -> Self {
        Self { names, variables: vec![Storage::default(); names.len()], trail: undoable.then(Vec::new), steps }
    }

    pub fn spend(&mut self, steps: u64) -> Result<(), Stop> {
        self.steps = self.steps.checked_sub(steps).ok_or(Stop::Exhausted)?;
        Ok(())
    }

    pub fn mark(&self) -> usize {
        self.trail.as_ref().map_or(0, Vec::len)
    }

    pub fn undo_to(&mut self, mark: usize) {
        for undo in self.trail.iter_mut().flat_map(|trail| trail.drain(mark..).rev()) {
            match undo {
                Undo::Set(name, indices, old) => drop(self.variables[name].put(&indices, old)),
                Undo::Unset(name, old) => self.variables[name] = *old,
            }
        }
    }

    fn indices(&mut self, variable: &Variable) -> Result<Vec<Value>, Stop> {
        variable.indices.iter().map(|index| self.integer(index)).collect()
    }

    pub fn set(&mut self, variable: &Variable, value: Value, origins: Origins) -> Result<(), Stop> {
        let indices = self.indices(variable)?;
        let storage = &mut self.variables[variable.name];
        if storage.elements.len() >= MOST_ELEMENTS {
            return Err(Stop::Wrong(format!("an array has more elements than the limit of {MOST_ELEMENTS}")));
        }
        let old = storage.put(&indices, Some((value, origins)));
        if let Some(trail) = &mut self.trail {
            trail.push(Undo::Set(variable.name, indices, old));
        }
        Ok(())
    }

    pub fn unset(&mut self, name: Name) {
        let old = std::mem::take(&mut self.variables[name]);
        if let Some(trail) = &mut self.trail {
            trail.push(Undo::Unset(name, Box::new(old)));
        }
    }

    pub fn get(&mut self, variable: &Variable) -> Result<&Slot, Stop> {
        let indices = self.indices(variable)?;
        let storage = &self.variables[variable.name];
        let slot = if indices.is_empty() { storage.scalar.as_ref() } else { storage.elements.get(&indices) };
        slot.ok_or_else(|| {
            let indices: String = indices.iter().map(|index| format!("[{index}]")).collect();
            Stop::Wrong(format!("{}{indices} has no value yet", self.names[variable.name]))
        })
    }

    pub fn evaluate(&mut self, expr: &Expr) -> Result<(Value, Origins), Stop> {
        match expr {
            Expr::Literal(value) => Ok((value.clone(), Origins::default())),
            Expr::Variable(variable) => self.get(variable).cloned(),
            Expr::Negate(inner) => {
                let (value, origins) = self.evaluate(inner)?;
                Ok((Value::Small(0).apply(Operator::Subtract, &value).map_err(Stop::Wrong)?, origins))
            }
            Expr::Binary(operator, sides) => {
                let ((left, first), (right, second)) = (self.evaluate(&sides[0])?, self.evaluate(&sides[1])?);
                let result = left.apply(*operator, &right).map_err(Stop::Wrong)?;
                self.spend((left.words() + right.words() + result.words()).pow(2) / 16)?;
                Ok((result, first.with(second)))
            }
            Expr::Length(inner) => Ok((Value::Small(self.text(inner)?.len() as i64), Origins::default())),
        }
    }

    pub fn value(&mut self, expr: &Expr) -> Result<Value, Stop> {
        self.evaluate(expr).map(|(value, _)| value)
    }

    pub fn integer(&mut self, expr: &Expr) -> Result<Value, Stop> {
        let value = self.value(expr)?;
        if value.is_integer() { Ok(value) } else { Err(Stop::Wrong(format!("{value} is not an integer"))) }
    }

    pub fn text(&mut self, expr: &Expr) -> Result<std::sync::Arc<Vec<u8>>, Stop> {
        match self.value(expr)? {
            Value::Text(bytes) => Ok(bytes),
            other => Err(Stop::Wrong(format!("{other} is not a string"))),
        }
    }

    pub fn in_array(&mut self, value: &Value, name: Name) -> bool {
        let Storage { scalar, elements, tally } = &mut self.variables[name];
        let tally = tally.get_or_insert_with(|| {
            let mut tally = HashMap::new();
            elements.values().for_each(|(value, _)| *tally.entry(value.canonical()).or_default() += 1);
            tally
        });
        let value = value.canonical();
        tally.get(&value).is_some_and(|&count| count > 0)
            || scalar.as_ref().is_some_and(|(own, _)| own.canonical() == value)
    }

    /// The arrays have the same indices, and no two indices have the same values in all of them.
    pub fn check_unique(&mut self, names: &[Name]) -> Result<(), Stop> {
        self.spend((self.variables[names[0]].elements.len() * names.len()) as u64)?;
        let arrays: Vec<_> = names.iter().map(|&name| &self.variables[name].elements).collect();
        let invalid = |what: &str| {
            Stop::Invalid(format!(
                "{} {what}",
                names.iter().map(|&name| self.names[name].as_str()).collect::<Vec<_>>().join(", ")
            ))
        };
        let tuples = arrays[0].keys().map(|index| {
            arrays.iter().map(|array| Some(array.get(index)?.0.canonical())).collect::<Option<Vec<Value>>>()
        });
        match tuples
            .collect::<Option<HashSet<_>>>()
            .filter(|_| arrays.iter().all(|array| array.len() == arrays[0].len()))
        {
            None => Err(invalid("do not have the same indices")),
            Some(distinct) if distinct.len() < arrays[0].len() => Err(invalid("has a value twice")),
            Some(_) => Ok(()),
        }
    }
}
