mod adapter;
#[allow(dead_code, unused_imports)]
mod capconf;

fn main() -> std::io::Result<()> {
    capconf::serve(&adapter::EngineAdapter::default())
}
