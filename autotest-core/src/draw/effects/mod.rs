//! The choices that are made during a call: fail here, stop here, who runs next.
