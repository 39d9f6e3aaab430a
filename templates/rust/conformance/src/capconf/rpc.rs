//! JSON-RPC over the kit's two pipes, on one thread with blocking reads.

use super::json::{field, Json, Wire};
use super::messages::*;
use serde_json::json;
use std::fs::{File, OpenOptions};
use std::io::{self, BufRead, BufReader, Write};
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::sync::{Mutex, MutexGuard, OnceLock};

const METHOD_NOT_FOUND: i32 = -32601;
const INTERNAL_ERROR: i32 = -32603;

/// Why a step stopped short.
#[derive(Debug)]
pub enum Failure {
    /// The engine refused. The kit gets this as the step's result `refused`.
    Refused(Refusal),
    /// The whole step is still to be written.
    Unwritten,
    /// This part of the step is, such as "OS-backed mounts".
    NotImplemented(String),
    /// The adapter itself went wrong.
    Fault(String),
}

pub type Step<T> = Result<T, Failure>;

/// A fake's answer to a host call. Only a cooperative adapter or an audit sink gets `Pending`.
#[derive(Debug)]
pub enum Answer<T> {
    Ready(Result<T, HostFailure>),
    Pending { ticket: String },
}

/// A fake's whole reply. Call `obey` to carry out its orders and get the answer.
#[derive(Debug)]
#[must_use]
pub struct Reply<T> {
    pub target: String,
    pub answer: Answer<T>,
    pub orders: Vec<Order>,
}

struct Channel {
    reader: BufReader<File>,
    writer: File,
    calls: u64,
}

static CHANNEL: OnceLock<Mutex<Channel>> = OnceLock::new();

fn channel() -> MutexGuard<'static, Channel> {
    CHANNEL.get().expect("`serve` opens the channel").lock().unwrap()
}

impl Channel {
    fn open() -> io::Result<Self> {
        let path = |variable| {
            let unset = format!("{variable} is not set: start this program with capconf");
            std::env::var_os(variable).ok_or(io::Error::new(io::ErrorKind::NotFound, unset))
        };
        let reader = BufReader::new(File::open(path("CAPCONF_WIRE_READ")?)?);
        let writer = OpenOptions::new().write(true).open(path("CAPCONF_WIRE_WRITE")?)?;
        Ok(Self { reader, writer, calls: 0 })
    }

    /// `None` once the kit has closed the channel.
    fn receive(&mut self) -> io::Result<Option<Json>> {
        let mut line = String::new();
        self.reader.read_line(&mut line)?;
        let mut parser = serde_json::Deserializer::from_str(&line);
        parser.disable_recursion_limit();
        Ok(parser.into_iter().next().transpose()?)
    }

    fn send(&mut self, message: Json) -> io::Result<()> {
        let mut line = serde_json::to_vec(&message)?;
        line.push(b'\n');
        self.writer.write_all(&line)
    }

    fn call(&mut self, method: &str, params: Json) -> io::Result<Option<Json>> {
        self.calls += 1;
        self.send(json!({ "jsonrpc": "2.0", "id": self.calls, "method": method, "params": params }))?;
        self.receive()
    }
}

fn read_reply<T: Wire>(target: String, result: &Json) -> Result<Reply<T>, String> {
    let answer = match result["status"].as_str() {
        Some("ok") => Answer::Ready(Ok(field(result, "value")?)),
        Some("pending") => Answer::Pending { ticket: field(result, "ticket")? },
        _ => Answer::Ready(Err(HostFailure::from_json(result)?)),
    };
    let orders = field::<Option<_>>(result, "orders")?.unwrap_or_default();
    Ok(Reply { target, answer, orders })
}

/// Panics if the kit rejects the call. The kit has then already failed the case, with the reason.
pub fn call_host<T: Wire>(method: &str, params: Json) -> Reply<T> {
    let target = field(&params, "target").unwrap_or_default();
    let Ok(Some(response)) = channel().call(method, params) else {
        std::process::exit(0);
    };
    assert!(response["error"].is_null(), "{method}: {}", response["error"]["message"]);
    read_reply(target, &response["result"]).unwrap_or_else(|problem| panic!("{method}: {problem}"))
}

fn handshake(params: &Json) -> Step<Json> {
    let HandshakeParams { folder, .. } = Wire::from_json(params).map_err(Failure::Fault)?;
    std::env::set_current_dir(folder).map_err(|error| Failure::Fault(error.to_string()))?;
    Ok(HandshakeResult { protocol: PROTOCOL_VERSION, pid: std::process::id() as i32 }.to_json())
}

fn answer(adapter: &dyn Adapter, request: &Json) -> Json {
    let outcome = catch_unwind(AssertUnwindSafe(|| match request["method"].as_str() {
        Some("handshake") => handshake(&request["params"]),
        method => dispatch(adapter, method.unwrap_or_default(), &request["params"]),
    }));
    let outcome = outcome.unwrap_or_else(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Err(Failure::Fault(format!("a panic: {text}")))
    });
    let missing = |what| json!({ "code": METHOD_NOT_FOUND, "message": "not implemented", "data": what });
    let (key, value) = match outcome {
        Ok(result) => ("result", result),
        Err(Failure::Refused(error)) => ("result", BuildEngineResult::Refused { error }.to_json()),
        Err(Failure::Unwritten) => ("error", missing(None)),
        Err(Failure::NotImplemented(what)) => ("error", missing(Some(what))),
        Err(Failure::Fault(text)) => ("error", json!({ "code": INTERNAL_ERROR, "message": text })),
    };
    json!({ "jsonrpc": "2.0", "id": request["id"], key: value })
}

/// Answers the kit that started this process, until it closes the channel.
pub fn serve(adapter: &dyn Adapter) -> io::Result<()> {
    let opened = Channel::open()?;
    CHANNEL.get_or_init(|| Mutex::new(opened));
    loop {
        let Some(request) = channel().receive()? else {
            return Ok(());
        };
        let response = answer(adapter, &request);
        channel().send(response)?;
    }
}

/// Declares the `Adapter` trait, and routes each request to its method.
macro_rules! steps {
    ($($(#[$doc:meta])* $method:ident($params:ty) -> $result:ty = $name:literal;)*) => {
        /// The calls that the kit makes. They take `&self`, so that a callback can re-enter.
        pub trait Adapter {$(
            $(#[$doc])*
            fn $method(&self, _params: $params) -> Step<$result> {
                Err(Failure::Unwritten)
            }
        )*}

        pub fn dispatch(adapter: &dyn Adapter, method: &str, params: &Json) -> Step<Json> {
            match method {
                $($name => match adapter.$method(Wire::from_json(params).map_err(Failure::Fault)?) {
                    Err(Failure::Unwritten) => Err(Failure::NotImplemented(
                        concat!("the step `", $name, "` (fn ", stringify!($method), ")").into(),
                    )),
                    outcome => outcome.map(|result| result.to_json()),
                },)*
                _ => Err(Failure::Unwritten),
            }
        }
    };
}

/// Declares a function in `host` for each host method.
macro_rules! host_methods {
    ($($function:ident($params:ty) -> $value:ty = $name:literal;)*) => {
        /// The bare host calls. Up to Phase 3 the proxies are easier.
        pub mod host {
            use super::*;
            $(pub fn $function(params: $params) -> Reply<$value> {
                call_host($name, params.to_json())
            })*
        }
    };
}
