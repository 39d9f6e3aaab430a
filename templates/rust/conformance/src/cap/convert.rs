//! Between the kit's data and the types that CAP declares. Use them through `into`.

use crate::adapter::api;
use crate::capconf::{self as kit, Failure, Step};
use std::fmt::Display;
use std::num::{NonZeroU128, NonZeroU64};

/// Converts both ways between enums whose variants have the same names.
macro_rules! same_variants {
    ($($kit:ident = $api:ident { $($variant:ident)* })*) => {$(
        impl From<kit::$kit> for api::$api {
            fn from(value: kit::$kit) -> Self {
                #[allow(unreachable_patterns)]
                match value {
                    $(kit::$kit::$variant => Self::$variant,)*
                    later => unimplemented!("{later:?}: add it to the list in cap/convert.rs"),
                }
            }
        }
        impl From<api::$api> for kit::$kit {
            fn from(value: api::$api) -> Self {
                match value { $(api::$api::$variant => Self::$variant,)* }
            }
        }
    )*};
}

same_variants! {
    CapabilityKind = CapabilityKind {
        Environment Clock Stdin Stdout Filesystem ProcessExit ModuleResolver HostFunction
    }
    Classification = DataClassification { Public Sensitive Secret }
    FsOperation = FsOperation { Read Write Create Delete Metadata List Import }
    SymlinkPolicy = SymlinkPolicy { DenyAll FollowWithinRoot OperateOnFinalEntry }
    OpenFileRequestMode = WriteMode { Truncate Append }
    EntryKind = EntryKind { File Directory Symlink Other }
    DirRemoveKind = RemoveKind { FileOrSymlink EmptyDirectory }
    AuditValuePolicy = AuditValuePolicy { Omit TypeOnly LengthOnly }
    DenialCode = DenialCode {
        CapabilityNotGranted OperationNotGranted ResourceNotGranted HostFunctionNotGranted
    }
}

impl From<api::OpenFileRequest> for kit::OpenFileRequest {
    fn from(request: api::OpenFileRequest) -> Self {
        use api::OpenFileRequest::*;
        match request {
            ReadExisting => Self::ReadExisting,
            WriteExisting { mode } => Self::WriteExisting { mode: mode.into() },
            CreateNew { mode } => Self::CreateNew { mode: mode.into() },
            Upsert { mode } => Self::Upsert { mode: mode.into() },
        }
    }
}

impl From<kit::PublicMetadata> for api::PublicMetadata {
    fn from(kit::PublicMetadata { kind, size_bytes, readonly }: kit::PublicMetadata) -> Self {
        Self { kind: kind.into(), size_bytes, readonly }
    }
}

impl From<kit::DirectoryEntry> for api::DirectoryEntry {
    fn from(kit::DirectoryEntry { name, kind }: kit::DirectoryEntry) -> Self {
        Self { name, kind: kind.into() }
    }
}

impl From<api::ConfigError> for Failure {
    fn from(error: api::ConfigError) -> Self {
        kit::refused(error)
    }
}

/// A number that CAP's type for it cannot hold, such as an ID of zero, is refused by that type.
pub fn narrow<Wide, Narrow: TryFrom<Wide>>(number: Wide) -> Step<Narrow>
where
    Narrow::Error: std::fmt::Debug + Display,
{
    Narrow::try_from(number).map_err(kit::refused)
}

pub fn function_id(id: u128) -> Step<api::HostFunctionId> {
    narrow::<_, NonZeroU128>(id).map(api::HostFunctionId::new)
}

pub fn descriptor(given: kit::HostFunctionDescriptor) -> Step<api::HostFunctionDescriptor> {
    Ok(api::HostFunctionDescriptor {
        id: function_id(given.id)?,
        name: given.name,
        arity: match given.arity {
            kit::Arity::Exact { count } => api::Arity::Exact(narrow(count)?),
            kit::Arity::Range { min, max } => {
                api::Arity::Range { min: narrow(min)?, max: narrow(max)? }
            }
        },
        cost: api::HostCost {
            base_fuel: given.cost.base_fuel,
            per_argument_fuel: given.cost.per_argument_fuel,
            per_value_unit_fuel: given.cost.per_value_unit_fuel,
            max_result_bytes: given
                .cost
                .max_result_bytes
                .map(narrow::<_, NonZeroU64>)
                .transpose()?,
        },
        argument_audit: given.argument_audit.into_iter().map(Into::into).collect(),
        result_audit: given.result_audit.into(),
        may_block: given.may_block,
    })
}
