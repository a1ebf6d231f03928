//! Which column plays which role, and how each is therefore read.

use treecast_model::{Feature, Model, Target};

use crate::cells::Mode;
use crate::matching::match_columns;
use crate::scan::Head;
use crate::{Error, Note, Roles, Task};

/// What a feature's type is to be.
#[derive(Clone, Copy, Debug)]
pub(super) enum Wish<'a> {
    Any,
    Category,
    Number,
    /// That of an earlier model's feature, and whether it is also `--numeric`.
    Like(&'a Feature, bool),
}

pub(super) struct Plan<'a> {
    pub target: usize,
    pub target_is_numeric: bool,
    pub task: Option<Task>,
    pub weight: Option<usize>,
    /// In slot order. A feature that an earlier model left out has no column.
    pub features: Vec<(Option<usize>, Wish<'a>)>,
    roles: Vec<Option<&'static str>>,
    like: Option<&'a Model>,
}

const CATEGORICAL: &str = "--categorical";
const NUMERIC: &str = "--numeric";

impl<'a> Plan<'a> {
    pub fn new(head: &Head, roles: &Roles<'a>, notes: &mut Vec<Note>) -> Result<Self, Error> {
        let names = &head.names;
        let target = names.pick(&roles.target)?;
        let weight = roles.weight.as_deref().map(|name| names.pick(name)).transpose()?;
        let (categorical, numeric) =
            (names.pick_all(&roles.categorical)?, names.pick_all(&roles.numeric)?);
        let target_is_numeric = numeric.contains(&target);
        let implied_task = (categorical.contains(&target).then_some(Task::Classification))
            .or(target_is_numeric.then_some(Task::Regression));
        let typed = |columns: Vec<usize>| columns.into_iter().filter(|&c| c != target).collect();
        let given: [(_, Vec<usize>); 5] = [
            ("the target", vec![target]),
            ("the weight", Vec::from_iter(weight)),
            ("ignored", names.pick_all(&roles.ignore)?),
            (CATEGORICAL, typed(categorical)),
            (NUMERIC, typed(numeric)),
        ];
        let mut by_column = vec![None; names.len()];
        for (second, columns) in given {
            for column in columns {
                if let Some(first) = by_column[column].replace(second).filter(|&r| r != second) {
                    return Err(Error::TwoRoles {
                        column: names.get(column).into(),
                        first,
                        second,
                    });
                }
            }
        }
        let (task, like) = (roles.task.or(implied_task), roles.like);
        let mut plan = Self {
            target,
            target_is_numeric,
            task,
            weight,
            features: Vec::new(),
            roles: by_column,
            like,
        };
        match like {
            Some(model) => plan.follow(model, head, notes)?,
            None => plan.features = plan.free_columns().map(|(c, wish)| (Some(c), wish)).collect(),
        }
        if plan.features.is_empty() {
            return Err(Error::NoFeatures(names.get(target).into()));
        }
        Ok(plan)
    }

    fn free_columns(&self) -> impl Iterator<Item = (usize, Wish<'a>)> {
        self.roles.iter().enumerate().filter_map(|(column, role)| match *role {
            None => Some((column, Wish::Any)),
            Some(CATEGORICAL) => Some((column, Wish::Category)),
            Some(NUMERIC) => Some((column, Wish::Number)),
            Some(_) => None,
        })
    }

    /// Takes the task and the features from an earlier model.
    fn follow(
        &mut self,
        model: &'a Model,
        head: &Head,
        notes: &mut Vec<Note>,
    ) -> Result<(), Error> {
        let task = super::target::task_of(&model.target);
        if self.task.replace(task).is_some_and(|given| given != task) {
            return Err(Error::TaskUnlike);
        }
        let mut is_free = vec![false; self.roles.len()];
        self.free_columns().for_each(|(column, _)| is_free[column] = true);
        let needed: Vec<bool> = model.features.iter().map(|f| f.left_out.is_none()).collect();
        let columns = match_columns(head, model, &needed, &is_free, &[], notes)?;
        for ((feature, column), needed) in model.features.iter().zip(columns).zip(needed) {
            column.inspect(|&column| is_free[column] = false);
            let is_numeric = column.is_some_and(|column| self.roles[column] == Some(NUMERIC));
            self.features.push((column.filter(|_| needed), Wish::Like(feature, is_numeric)));
        }
        let unused = (0..is_free.len()).filter(|&column| is_free[column]);
        let columns: Vec<String> = unused.map(|column| head.names.get(column).into()).collect();
        notes.extend((!columns.is_empty()).then_some(Note::NotInModel { columns }));
        Ok(())
    }

    pub fn like_target(&self) -> Option<&'a Target> {
        self.like.map(|model| &model.target)
    }

    /// The target, each feature that has a column, and then the weight.
    pub fn requests(&self, head: &Head) -> Vec<(usize, Mode)> {
        let features = self.features.iter().filter_map(|&(column, wish)| {
            let column = column?;
            let is_number = match wish {
                Wish::Any => head.profiles[column].all_numbers,
                Wish::Category => false,
                Wish::Number => true,
                Wish::Like(feature, _) => feature.is_number(),
            };
            let numbers = head.number_mode(column, self.roles[column] == Some(NUMERIC));
            Some((column, if is_number { numbers } else { Mode::Texts }))
        });
        let target = (
            self.target,
            super::target::mode(head, self.target, self.task, self.target_is_numeric),
        );
        let weight = self.weight.map(|column| (column, head.number_mode(column, false)));
        [target].into_iter().chain(features).chain(weight).collect()
    }
}
