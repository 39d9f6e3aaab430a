//! Each line makes host calls, and prints what they answered, or the error, as Debug text.

use crate::*;
use std::num::{NonZeroU64, NonZeroUsize};
use std::time::UNIX_EPOCH;

const LIMIT: Option<NonZeroU64> = NonZeroU64::new(99);

/// The source, with each `import NAME` replaced by that module's.
pub fn with_imports(
    source: &str,
    importer: Option<&ModuleId>,
    request: &Request,
    modules: &mut Vec<LinkedModule>,
) -> Result<String, LinkError> {
    let context = &mut CapabilityCallContext(request);
    let failed = |error| match error {
        AdapterError::Host(error) => LinkError::Resolve(error),
        _ => LinkError::Cancelled,
    };
    let mut whole = vec![];
    for line in source.lines() {
        let Some(specifier) = line.strip_prefix("import ") else {
            whole.push(line.to_owned());
            continue;
        };
        let resolver = request.capabilities.0.resolver.as_ref().ok_or(LinkError::Denied(Denial {
            code: DenialCode::CapabilityNotGranted,
            capability: CapabilityKind::ModuleResolver,
            operation: Name("import".into()),
            public_resource: None,
        }))?;
        let asked = ResolveRequest { importer, specifier, language_revision: LanguageRevision };
        let mut module = resolver.resolve(context, asked).map_err(failed)?;
        let mut bytes = vec![];
        while let ModuleChunk::Bytes(chunk) =
            module.source.read_chunk(context, NonZeroUsize::new(8).unwrap()).map_err(failed)?
        {
            bytes.extend(chunk);
        }
        whole.push(format!("say {:?}", module.classification));
        whole.push(with_imports(&String::from_utf8(bytes).unwrap(), Some(&module.id), request, modules)?);
        modules.push(LinkedModule { id: module.id, source_hash: [0; 32] });
    }
    Ok(whole.join("\n"))
}

/// Uses about `mebibytes` of stack.
fn descend(mebibytes: usize) -> usize {
    let frame = [0u8; 1 << 20];
    std::hint::black_box(&frame);
    if mebibytes == 1 {
        1
    } else {
        1 + descend(mebibytes - 1)
    }
}

fn perform(line: &str, registry: &HostFunctionRegistry, request: &Request) -> Answer<String> {
    let set = &request.capabilities.0;
    let context = &mut CapabilityCallContext(request);
    let words: Vec<_> = line.split(' ').collect();
    let root = |at: usize| set.filesystem.as_ref().unwrap().0.iter().find(|root| root.mount.0 == words[at]).unwrap();
    let directory = || &root(1).adapter;
    let path = |at: usize| RelativePath(words[at].into());
    let shown = |value: &dyn std::fmt::Debug| format!("{value:?}");
    Ok(match words[0] {
        "say" => words[1].into(),
        "args" => shown(&request.arguments),
        "descend" => shown(&descend(words[1].parse().unwrap())),
        "env" => shown(&set.environment.as_ref().unwrap().0),
        "now" => shown(
            &set.clock.as_ref().unwrap().now_utc(context)?.duration_since(UNIX_EPOCH).map_err(|early| early.duration()),
        ),
        "input" => shown(&set.stdin.as_ref().unwrap().read_line(context, ReadLimit { max_bytes: LIMIT })?),
        "rights" => shown(&(&root(1).operations, root(1).symlink_policy)),
        "read" => {
            let mut file = directory().open_file(context, &path(2), OpenFileRequest::ReadExisting)?;
            shown(&(file.metadata(context)?.size_bytes, String::from_utf8(file.read_to_end(context, LIMIT)?).unwrap()))
        }
        verb @ ("append" | "create" | "overwrite") => {
            let request = match verb {
                "append" => OpenFileRequest::Upsert { mode: WriteMode::Append },
                "create" => OpenFileRequest::CreateNew { mode: WriteMode::Truncate },
                _ => OpenFileRequest::WriteExisting { mode: WriteMode::Truncate },
            };
            shown(&directory().open_file(context, &path(2), request)?.write_all(context, words[3].as_bytes())?)
        }
        "mkdir" => shown(&directory().create_dir(context, &path(2))?),
        "lstat" => shown(&directory().metadata(context, &path(2), false)?.kind),
        "list" => shown(&directory().list(context, &path(2), LIMIT)?),
        "rmdir" => shown(&directory().remove(context, &path(2), RemoveKind::EmptyDirectory)?),
        "rename" => shown(&directory().rename(context, &path(2), &*root(3).adapter, &path(4), true)?),
        "call" => {
            let context = &mut HostCallContext { inner: CapabilityCallContext(request), charged: 0 };
            let dict = Value::Dict([("k".into(), Value::List(vec![Value::Null, Value::Float(-0.0)]))].into());
            let answer = registry.0[0].call(context, &[Value::Int(i64::MIN), dict]);
            format!("{answer:?} {}", context.charged)
        }
        "wait" => {
            while context.check_control().is_ok() {
                std::thread::yield_now();
            }
            return Err(AdapterError::Control(ControlStop::Cancelled));
        }
        _ => panic!("no such line: {line}"),
    })
}

pub fn run(source: &str, registry: &HostFunctionRegistry, request: &Request) -> ExecutionOutcome {
    // The kit's control scripts are a `let`, which must complete, and `wrong`, which must not.
    for line in source.lines().filter(|line| !line.starts_with("let ")) {
        if line == "wrong" {
            let error = ScriptError { code: "name".into(), safe_message: line.into(), line: Some(1), trace: vec![] };
            return ExecutionOutcome::RuntimeError { error };
        }
        let text = match perform(line, registry, request) {
            Err(AdapterError::Control(_)) => return ExecutionOutcome::Cancelled,
            Err(AdapterError::Host(error)) => format!("{} {:?}", error.code, error.cause),
            answer => answer.unwrap_or_else(|error| format!("{error:?}")),
        };
        let (stdout, context) = (request.capabilities.0.stdout.as_ref().unwrap(), &mut CapabilityCallContext(request));
        stdout.write_all(context, format!("{text}\n").as_bytes()).and_then(|()| stdout.flush(context)).unwrap();
    }
    ExecutionOutcome::Completed
}
