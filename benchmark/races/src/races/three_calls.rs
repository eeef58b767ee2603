//! Three calls: a version of one bit
//!
//! A reader starts again if the version has changed, and two writes change it back.

use crate::FIXED;
use crate::tool::scenario;
use crate::tool::sync::Mutex;

#[derive(Debug, Default)]
struct Fields {
    version: u32,
    width: u32,
    height: u32,
}

#[derive(Debug, Default)]
pub struct Window {
    fields: Mutex<Fields>,
}

#[cfg_attr(feature = "autotest", autotest::autotest)]
#[cfg_attr(feature = "autotest", linearizable(name = "by_autotest"))]
impl Window {
    pub fn resize(&self, width: u32, height: u32) {
        let mut fields = self.fields.lock().unwrap();
        let version = if *FIXED { fields.version + 1 } else { fields.version ^ 1 };
        *fields = Fields { version, width, height };
    }

    pub fn size(&self) -> (u32, u32) {
        loop {
            let Fields { version, width, .. } = *self.fields.lock().unwrap();
            let Fields { version: later, height, .. } = *self.fields.lock().unwrap();
            if later == version {
                return (width, height);
            }
        }
    }
}

scenario! {
    let window = Window::default();
    thread::scope(|scope| {
        scope.spawn(|| window.resize(1, 1));
        scope.spawn(|| window.resize(2, 2));
        scope.spawn(|| assert!(matches!(window.size(), (0, 0) | (1, 1) | (2, 2))));
    });
}
