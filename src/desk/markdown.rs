//! A student's Markdown as HTML in which nothing of theirs is a tag, a link or an address.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, html};

/// `picture` gives the desk's own address for an image that the student handed in. Each outermost block is in a `div`
/// whose `data-line` is the line that it starts on.
pub fn render(text: &str, picture: &dyn Fn(&str) -> Option<String>) -> String {
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    // For each link or image that is open: what ends it.
    let mut endings = Vec::new();
    let mut inert = |event| match event {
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
    };
    let (mut depth, mut line, mut counted) = (0, 1, 0);
    let events = Parser::new_ext(text, options).into_offset_iter().flat_map(|(event, span)| {
        let opening = (depth == 0).then(|| {
            line += text.get(counted..span.start).unwrap_or_default().matches('\n').count();
            counted = span.start;
            Event::Html(format!("<div data-line=\"{line}\">").into())
        });
        depth += i32::from(matches!(event, Event::Start(_))) - i32::from(matches!(event, Event::End(_)));
        [opening, Some(inert(event)), (depth == 0).then(|| Event::Html("</div>".into()))].into_iter().flatten()
    });
    let mut page = String::new();
    html::push_html(&mut page, events);
    page
}
