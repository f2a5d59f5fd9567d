//! The marking desk: a class's work and its marks files, served to one marker's browser.

mod assets;
mod class;
mod disguise;
mod document;
mod draft;
mod groups;
pub mod loopback;
mod markdown;
mod message;
mod notebook;
mod routes;
mod server;
mod state;
mod store;
mod work;

pub use class::{Class, StarterLines};
pub use routes::{Desk, Publishing, Release};
pub use server::Server;
pub use store::Store;
