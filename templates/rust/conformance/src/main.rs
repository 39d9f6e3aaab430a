#[cfg_attr(feature = "cap", path = "cap_adapter.rs")]
mod adapter;
#[cfg(feature = "cap")]
#[allow(dead_code, unused_imports)]
mod cap;
#[allow(dead_code, unused_imports)]
mod capconf;

/// The stack on which the engine runs. The frames of a debug build are several times those of a
/// release. If your engine promises hosts a size, test a release build with that size.
const STACK_BYTES: usize = 64 << 20;

fn main() -> std::io::Result<()> {
    #[cfg(feature = "cap")]
    let serve = cap::serve;
    #[cfg(not(feature = "cap"))]
    let serve = || capconf::serve(&adapter::EngineAdapter::default());
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(serve)?;
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
