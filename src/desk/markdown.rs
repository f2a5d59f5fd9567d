//! A student's Markdown as HTML in which nothing of theirs is a tag, a link or an address.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, html};

/// `picture` gives the desk's own address for an image that the student handed in.
pub fn render(text: &str, picture: &dyn Fn(&str) -> Option<String>) -> String {
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    // For each link or image that is open: what ends it.
    let mut endings = Vec::new();
    let events = Parser::new_ext(text, options).map(|event| match event {
        Event::Html(tags) | Event::InlineHtml(tags) => Event::Text(tags),
        Event::Start(Tag::HtmlBlock) => Event::Html("<pre>".into()),
        Event::End(TagEnd::HtmlBlock) => Event::Html("</pre>".into()),
        Event::Start(Tag::Link { dest_url, .. }) => {
            endings.push(Event::Text(format!(" ({dest_url})").into()));
            Event::Text("".into())
        }
        Event::Start(Tag::Image { link_type, dest_url, title, id }) => match picture(&dest_url) {
            Some(own) => {
                endings.push(Event::End(TagEnd::Image));
                Event::Start(Tag::Image { link_type, dest_url: own.into(), title, id })
            }
            None => {
                endings.push(Event::Text("]".into()));
                Event::Text("[image: ".into())
            }
        },
        Event::End(TagEnd::Link | TagEnd::Image) => endings.pop().unwrap_or(Event::Text("".into())),
        other => other,
    });
    let mut page = String::new();
    html::push_html(&mut page, events);
    page
}
