// The look that every PDF shares.
#let ink = rgb("#1c2a30")
#let muted = rgb("#54646b")
#let rule = rgb("#d5dcdc")
#let accent = rgb("#14606b")
#let draft = rgb("#6b4a00")
#let interval = 5pt + rgb("#9cc3c8")

#let hint(body) = text(size: 8.5pt, fill: muted, body)
// Keeps a right-to-left name from reordering the words and figures beside it.
#let isolated(name) = "\u{2068}" + name + "\u{2069}"
#let stamp(word) = box(
  stroke: 0.8pt + draft, radius: 2pt, inset: (x: 5pt, y: 3pt), baseline: 3pt,
  text(size: 8.5pt, weight: "bold", fill: draft, word),
)

#let facts(pairs, columns: (1fr,) * 3) = grid(
  columns: columns, column-gutter: 12pt, row-gutter: 10pt,
  ..pairs.map(((name, value)) => [#hint(isolated(name)) \ #isolated(value)]),
)

#let notices(report) = for notice in report.notices {
  block(width: 100%, above: 1.2em, inset: 8pt, radius: 3pt, fill: rgb("#fdf5de"), stroke: 0.6pt + rgb("#e3c877"), text(fill: draft, notice))
}

// In a serif face, "I I I" does not read as three bars.
#let speech(report, body) = text(font: ("Libertinus Serif", ..report.fonts), size: 11.5pt, body)

#let sheets(report, body, is-draft: true, is-synthetic: false, born: "", letterhead: none, size: 9.5pt) = {
  // The title names nobody, since mail programs and browsers show and keep it.
  set document(title: if is-draft { "DRAFT " } + report.title)
  set text(font: report.fonts, size: size, fill: ink, lang: "en", region: "gb")
  set par(leading: 0.6em, spacing: 0.95em)
  set list(indent: 0pt, spacing: 0.6em)
  set page(
    paper: "a4",
    margin: (x: 19mm, top: 24mm, bottom: 23mm),
    header: grid(
      columns: (1fr, auto), column-gutter: 8pt, align: bottom,
      context if letterhead == none or here().page() > 1 { text(weight: "semibold", fill: accent, report.clinic) },
      {
        if is-synthetic { stamp("SYNTHETIC") }
        if is-draft { h(4pt); stamp("DRAFT") }
      },
    ),
    footer: hint(grid(
      columns: (1fr, auto), column-gutter: 12pt,
      isolated(report.subject) + if born != "" { ", born " + born },
      context [Confidential · Printed #report.printed · Page #counter(page).display("1 of 1", both: true)],
    )),
    background: if is-draft {
      rotate(-40deg, text(size: 130pt, weight: "bold", fill: rgb("#f1ede2"), "DRAFT"))
    },
  )
  show heading.where(level: 1): set text(size: size + 2pt, weight: "semibold", fill: accent)
  show heading.where(level: 1): set block(above: 1.6em, below: 0.8em)
  show heading.where(level: 2): set text(size: size, weight: "semibold")
  show heading.where(level: 2): set block(above: 1.5em, below: 0.9em)
  // A long address or file name must break, or it would run off the page.
  show regex("[!-~]{40,}"): run => run.text.clusters().join(sym.zws)

  letterhead
  text(size: 11.5pt, fill: muted, report.title)
  block(above: 0.9em, below: 1.3em, text(size: 19pt, weight: "semibold", isolated(report.subject)))
  body
}
