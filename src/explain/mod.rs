//! Why a run failed.
