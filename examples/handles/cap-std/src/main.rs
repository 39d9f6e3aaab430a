//! A directory handle on cap-std, for capconf's `handle` target. All containment is the library's.

use cap_std::fs::{Dir, OpenOptions, OpenOptionsExt};
use serde_json::{json, Value};
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};

fn text(value: &Value) -> &str {
    value.as_str().expect("a string")
}

fn path(components: &Value) -> String {
    components.as_array().expect("a path").iter().map(text).collect::<Vec<_>>().join("/")
}

fn from_hex(hex: &str) -> Vec<u8> {
    (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).expect("hex")).collect()
}

fn open_file(root: &Dir, params: &Value) -> io::Result<Value> {
    let (kind, mode) = (text(&params["request"]["kind"]), &params["request"]["mode"]);
    let mut options = OpenOptions::new();
    options
        .read(kind == "ReadExisting")
        .write(kind != "ReadExisting")
        .create(kind == "Upsert")
        .create_new(kind == "CreateNew")
        .truncate(mode == "Truncate")
        .append(mode == "Append")
        // Never wait for the other end of a FIFO.
        .custom_flags(libc::O_NONBLOCK);
    let mut file = root.open_with(path(&params["path"]), &options)?;
    let mut bytes = Vec::new();
    match params["write"].as_str() {
        Some(hex) => file.write_all(&from_hex(hex))?,
        None => drop(file.read_to_end(&mut bytes)?),
    }
    Ok(json!({ "bytes": bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>() }))
}

fn metadata(root: &Dir, params: &Value) -> io::Result<Value> {
    let path = path(&params["path"]);
    let found = if params["followFinal"] == true { root.metadata(path) } else { root.symlink_metadata(path) }?;
    let kinds = [("File", found.is_file()), ("Directory", found.is_dir()), ("Symlink", found.is_symlink())];
    let kind = kinds.iter().find(|(_, is)| *is).map_or("Other", |(kind, _)| kind);
    Ok(json!({ "kind": kind, "sizeBytes": found.len().to_string() }))
}

fn list(root: &Dir, params: &Value) -> io::Result<Value> {
    let entries = root.read_dir(path(&params["path"]))?;
    let names = entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
    Ok(json!({ "names": names.collect::<io::Result<Vec<_>>>()? }))
}

fn rename(root: &Dir, to_root: &Dir, params: &Value) -> io::Result<()> {
    let to = path(&params["to"]);
    // The library always replaces. A handle for production needs RENAME_NOREPLACE, which has no gap.
    if params["replace"] == false && to_root.symlink_metadata(&to).is_ok() {
        return Err(io::ErrorKind::AlreadyExists.into());
    }
    root.rename(path(&params["from"]), to_root, to)
}

fn perform(roots: &mut HashMap<String, Dir>, method: &str, params: &Value) -> io::Result<Value> {
    let root = |key: &str| &roots[text(&params[key])];
    match method {
        "handshake" => return Ok(json!({ "protocol": 1, "pid": std::process::id() })),
        "openRoot" => {
            let opened = Dir::open_ambient_dir(text(&params["folder"]), cap_std::ambient_authority())?;
            roots.insert(text(&params["root"]).into(), opened);
        }
        "closeRoot" => drop(roots.remove(text(&params["root"]))),
        "openFile" => return open_file(root("root"), params),
        "metadata" => return metadata(root("root"), params),
        "list" => return list(root("root"), params),
        "createDir" => root("root").create_dir(path(&params["path"]))?,
        "remove" if params["kind"] == "EmptyDirectory" => root("root").remove_dir(path(&params["path"]))?,
        "remove" => root("root").remove_file(path(&params["path"]))?,
        "rename" => rename(root("root"), root("toRoot"), params)?,
        _ => panic!("there is no method {method}"),
    }
    Ok(json!({}))
}

fn main() -> io::Result<()> {
    let pipe = |variable| std::env::var_os(variable).expect("start this program with capconf");
    let requests = BufReader::new(File::open(pipe("CAPCONF_WIRE_READ"))?);
    let mut replies = File::options().write(true).open(pipe("CAPCONF_WIRE_WRITE"))?;
    let mut roots = HashMap::new();
    for line in requests.lines() {
        let request: Value = serde_json::from_str(&line?)?;
        let result = perform(&mut roots, text(&request["method"]), &request["params"])
            .unwrap_or_else(|error| json!({ "refused": error.to_string() }));
        let reply = json!({ "jsonrpc": "2.0", "id": request["id"], "result": result });
        replies.write_all(format!("{reply}\n").as_bytes())?;
    }
    Ok(())
}
