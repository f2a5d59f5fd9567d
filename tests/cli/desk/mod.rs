//! `ojgrade mark`: the page in Chromium, the server, and the files that it keeps.

mod browser;
mod files;
mod guards;
mod pages;
mod served;
