//! Resources that a program refers to by number.

use crate::{Error, Result};

/// The highest number that the original allows for most kinds of resource.
pub const MAX_NUMBER: i32 = 22_000_000;
const PAGE: usize = 256;

/// What a kind of resource is called, its range of numbers, and the original's errors for it.
pub struct Numbering {
    pub noun: &'static str,
    pub first: i32,
    pub last: i32,
    pub illegal: u32,
    pub exists: u32,
    pub missing: u32,
}

impl Numbering {
    #[inline]
    pub fn check(&self, number: i32) -> Result {
        if (self.first..=self.last).contains(&number) {
            return Ok(());
        }
        let Self { noun, first, last, .. } = self;
        Err(Error::new(self.illegal, format!("{noun} number {number} is not between {first} and {last}")))
    }

    #[cold]
    pub fn already_exists(&self, number: i32) -> Error {
        Error::new(self.exists, format!("{} {number} already exists", self.noun))
    }

    /// The error for a number that is not in use. It lists the first few that are.
    #[cold]
    pub fn does_not_exist(&self, number: i32, mut existing: impl Iterator<Item = i32>) -> Error {
        if let Err(error) = self.check(number) {
            return error;
        }
        let first: Vec<_> = existing.by_ref().take(8).map(|number| number.to_string()).collect();
        let others = match (first.join(", "), existing.count()) {
            (list, _) if list.is_empty() => "there are none".to_owned(),
            (list, 0) => format!("existing: {list}"),
            (list, more) => format!("existing: {list} and {more} more"),
        };
        Error::new(self.missing, format!("{} {number} does not exist ({others})", self.noun))
    }
}

/// A sparse table with constant-time look-up, kept in rising order of number.
pub struct Numbered<T> {
    numbering: &'static Numbering,
    pages: Vec<Option<Box<[Option<T>]>>>,
    count: usize,
}

impl<T> Numbered<T> {
    pub const fn new(numbering: &'static Numbering) -> Self {
        Self { numbering, pages: Vec::new(), count: 0 }
    }

    pub fn len(&self) -> usize {
        self.count
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    #[inline]
    pub fn find(&self, number: i32) -> Option<&T> {
        let index = number as u32 as usize;
        self.pages.get(index / PAGE)?.as_ref()?[index % PAGE].as_ref()
    }

    #[inline]
    pub fn find_mut(&mut self, number: i32) -> Option<&mut T> {
        self.slot(number)?.as_mut()
    }

    /// Fails only for an illegal number.
    pub fn exists(&self, number: i32) -> Result<bool> {
        self.numbering.check(number)?;
        Ok(self.find(number).is_some())
    }

    /// Fails unless the number is legal and unused.
    pub fn check_free(&self, number: i32) -> Result {
        if self.exists(number)? { Err(self.numbering.already_exists(number)) } else { Ok(()) }
    }

    #[inline]
    pub fn get(&self, number: i32) -> Result<&T> {
        self.find(number).ok_or_else(|| self.missing(number))
    }

    #[inline]
    pub fn get_mut(&mut self, number: i32) -> Result<&mut T> {
        self.get(number)?;
        Ok(self.find_mut(number).expect("it was just found"))
    }

    /// Fails if the number is in use.
    pub fn insert(&mut self, number: i32, value: T) -> Result<&mut T> {
        self.check_free(number)?;
        self.replace(number, value)?;
        self.get_mut(number)
    }

    /// Stores a value whether or not the number is in use, and gives back the old one.
    pub fn replace(&mut self, number: i32, value: T) -> Result<Option<T>> {
        self.numbering.check(number)?;
        let index = number as usize;
        if self.pages.len() <= index / PAGE {
            self.pages.resize_with(index / PAGE + 1, || None);
        }
        let page = self.pages[index / PAGE].get_or_insert_with(|| (0..PAGE).map(|_| None).collect());
        let old = page[index % PAGE].replace(value);
        self.count += usize::from(old.is_none());
        Ok(old)
    }

    pub fn remove(&mut self, number: i32) -> Result<T> {
        let value = self.slot(number).and_then(Option::take).ok_or_else(|| self.missing(number))?;
        self.count -= 1;
        let page = &mut self.pages[number as usize / PAGE];
        // Programs that count their numbers up for ever must not leave a trail of empty pages.
        page.take_if(|slots| slots.iter().all(Option::is_none));
        Ok(value)
    }

    pub fn clear(&mut self) {
        self.pages.clear();
        self.count = 0;
    }

    pub fn iter(&self) -> impl Iterator<Item = (i32, &T)> {
        let pages = self.pages.iter().enumerate().filter_map(|(page, slots)| Some((page, slots.as_ref()?)));
        pages.flat_map(|(page, slots)| {
            slots
                .iter()
                .zip((page * PAGE) as i32..)
                .filter_map(|(slot, number)| Some((number, slot.as_ref()?)))
        })
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (i32, &mut T)> {
        let pages =
            self.pages.iter_mut().enumerate().filter_map(|(page, slots)| Some((page, slots.as_mut()?)));
        pages.flat_map(|(page, slots)| {
            slots
                .iter_mut()
                .zip((page * PAGE) as i32..)
                .filter_map(|(slot, number)| Some((number, slot.as_mut()?)))
        })
    }

    #[inline]
    fn slot(&mut self, number: i32) -> Option<&mut Option<T>> {
        let index = number as u32 as usize;
        Some(&mut self.pages.get_mut(index / PAGE)?.as_mut()?[index % PAGE])
    }

    fn missing(&self, number: i32) -> Error {
        self.numbering.does_not_exist(number, self.iter().map(|(number, _)| number))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Stop;

    const THINGS: Numbering =
        Numbering { noun: "thing", first: 1, last: MAX_NUMBER, illegal: 1, exists: 2, missing: 3 };

    fn failure<T>(result: Result<T>) -> (u32, String) {
        match result.err().expect("an error").into_stop() {
            Stop::Failed { number, message } => (number, message),
            Stop::Ended => panic!("not a failure"),
        }
    }

    #[test]
    fn keeps_order_and_names_what_exists() {
        let mut things = Numbered::new(&THINGS);
        for number in [MAX_NUMBER, 300, 2] {
            things.insert(number, ()).unwrap();
        }
        things.remove(300).unwrap();
        assert_eq!(failure(things.get(300)), (3, "thing 300 does not exist (existing: 2, 22000000)".into()));
        assert_eq!(failure(things.insert(2, ())).0, 2);
        assert_eq!(failure(things.get(-1)).0, 1);
        assert_eq!(things.len(), 2);
    }
}
