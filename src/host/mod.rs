//! Whole programs: the `cc` driver.
