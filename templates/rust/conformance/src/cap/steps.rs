//! The steps that CAP's signatures settle.

use super::grants::{capability_set, registry};
use super::objects;
use crate::adapter::{self, api};
use crate::capconf::{self as kit, Step};

pub fn build_capabilities(
    params: kit::BuildCapabilitiesParams,
) -> Step<kit::BuildCapabilitiesResult> {
    let set = capability_set(params.grants)?;
    objects::all().sets.insert(params.capabilities, set);
    Ok(kit::BuildCapabilitiesResult::Ok)
}

pub fn inspect_capabilities(
    params: kit::InspectCapabilitiesParams,
) -> Step<kit::InspectCapabilitiesResult> {
    use kit::CapabilityKind::*;
    let set = match params.capabilities {
        Some(handle) => objects::capabilities(&handle)?,
        None => api::CapabilitySet::empty(),
    };
    let kinds =
        [Environment, Clock, Stdin, Stdout, Filesystem, ProcessExit, ModuleResolver, HostFunction];
    Ok(kit::InspectCapabilitiesResult {
        id: *set.id().as_bytes(),
        contains: kinds.into_iter().filter(|&kind| set.contains(kind.into())).collect(),
        debug: (&DebugText(&set)).debug_text(),
    })
}

/// CAP does not ask for `Debug` on a set, but if it is there, the kit must see it: it could show a
/// secret. Method lookup tries the first trait before it adds the reference that the second needs.
struct DebugText<'a, T>(&'a T);
trait WithDebug {
    fn debug_text(&self) -> Option<String>;
}
trait WithoutDebug {
    fn debug_text(&self) -> Option<String> {
        None
    }
}
impl<T: std::fmt::Debug> WithDebug for DebugText<'_, T> {
    fn debug_text(&self) -> Option<String> {
        Some(format!("{:?}", self.0))
    }
}
impl<T> WithoutDebug for &DebugText<'_, T> {}

pub fn clone_capabilities(params: kit::CloneCapabilitiesParams) -> Step<()> {
    let clone = objects::capabilities(&params.capabilities)?;
    objects::all().sets.insert(params.clone, clone);
    Ok(())
}

pub fn try_ids(params: kit::TryIdsParams) -> Step<kit::TryIdsResult> {
    capability_set(params.grants)?;
    registry(params.host_functions)?;
    Ok(kit::TryIdsResult::Ok)
}

pub fn create_token(params: kit::CreateTokenParams) -> Step<()> {
    let token = adapter::new_token();
    objects::all().tokens.insert(params.token, token);
    Ok(())
}

pub fn cancel(params: kit::CancelParams) -> Step<kit::CancelResult> {
    Ok(kit::CancelResult { first: adapter::cancel_token(&objects::token(&params.token)?) })
}

pub fn set_process_env(params: kit::SetProcessEnvParams) -> Step<()> {
    kit::set_process_env(&params.key, params.value.as_deref());
    Ok(())
}

/// `build` has consumed the builder, so there is nothing to change.
pub fn change_builder(_params: kit::ChangeBuilderParams) -> Step<()> {
    Ok(())
}

/// As `change_builder`.
pub fn change_registry(_params: kit::ChangeRegistryParams) -> Step<()> {
    Ok(())
}

/// Within `impl Adapter`, declares a method for each step of this file.
macro_rules! methods {
    () => {
        $crate::cap::steps::methods! {
            build_capabilities(BuildCapabilitiesParams) -> BuildCapabilitiesResult;
            inspect_capabilities(InspectCapabilitiesParams) -> InspectCapabilitiesResult;
            clone_capabilities(CloneCapabilitiesParams) -> CloneCapabilitiesResult;
            try_ids(TryIdsParams) -> TryIdsResult;
            create_token(CreateTokenParams) -> CreateTokenResult;
            cancel(CancelParams) -> CancelResult;
            set_process_env(SetProcessEnvParams) -> SetProcessEnvResult;
            change_builder(ChangeBuilderParams) -> ChangeBuilderResult;
            change_registry(ChangeRegistryParams) -> ChangeRegistryResult;
        }
    };
    ($($step:ident($params:ident) -> $result:ident;)+) => {$(
        fn $step(
            &self,
            params: $crate::capconf::$params,
        ) -> $crate::capconf::Step<$crate::capconf::$result> {
            $crate::cap::steps::$step(params)
        }
    )+};
}
pub(crate) use methods;
