//! Pointers, memory spaces and targets for pliron
