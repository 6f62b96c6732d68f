// The layout of a stuttering report. Its text comes as JSON from pdf.py, and is never evaluated.
#import "style.typ": *
#let report = json(bytes(sys.inputs.report))

#let lines(typed) = typed.split("\n").map(isolated).join(linebreak())

#let letterhead = if report.clinic != "" {
  block(width: 100%, below: 1.6em, inset: (bottom: 9pt), stroke: (bottom: 0.8pt + accent), grid(
    columns: (1fr, auto), column-gutter: 16pt, align: horizon,
    {
      text(size: 14pt, weight: "semibold", fill: accent, isolated(report.clinic))
      if report.address != "" { linebreak() + hint(lines(report.address)) }
    },
    if report.logo.len() > 0 {
      set align(right)
      image(bytes(report.logo), format: "png", width: report.logo_mm * 1mm, alt: "The clinic's logo")
    },
  ))
  if report.addressee != "" { block(below: 1.8em, hint("To") + linebreak() + lines(report.addressee)) }
}

#show: sheets.with(
  report, is-draft: not report.is_signed, is-synthetic: report.is_synthetic, born: report.born,
  letterhead: letterhead, size: if report.is_plain { 10.5pt } else { 9.5pt },
)
#show " %SS": sym.space.nobreak + "%SS"

#let scale(of) = block(width: 100%, height: 25pt, {
  let at(value) = value / of.end * 100%
  let (low, high) = of.interval
  place(dy: 6pt, line(length: 100%, stroke: 0.8pt + rule))
  place(dx: at(low), dy: 6pt, line(length: at(high - low), stroke: interval))
  place(dx: at(of.threshold), line(angle: 90deg, length: 13pt, stroke: 0.8pt + ink))
  place(dx: at(of.value) - 4pt, dy: 2pt, circle(radius: 4pt, fill: accent))
  place(dy: 17pt, hint("0"))
  place(dx: at(of.threshold) - 2.4pt, dy: 17pt, hint(str(of.threshold)))
  place(right, dy: 17pt, hint(str(of.end) + " %SS"))
})

#let card(of, wide: false) = {
  let headline = {
    block(below: 0.9em, text(weight: "semibold", of.title))
    if of.percent == "" [Not measured] else [
      #text(size: 21pt, weight: "semibold", of.percent) #box(of.unit)
    ]
    block(above: 0.8em, hint(of.details.join(linebreak())))
  }
  let severity = {
    if of.gauge != none { scale(of.gauge) }
    par[#if of.place != "" [#text(weight: "semibold", of.place) ]#hint(of.reason)]
  }
  if wide { grid(columns: (1fr, 1fr), gutter: 20pt, headline, severity) } else { headline + severity }
}

#let small-if(of, body) = if of.is_small { hint(body) } else { body }

// One for each kind of block in document.py.
#let layouts = (
  Heading: of => heading(level: of.level, of.text),
  Paragraph: of => {
    set text(dir: if of.is_rtl { rtl } else { ltr })
    block(width: 100%, spacing: 0.95em, par(small-if(of, of.text)))
  },
  Bullets: of => list(..of.items.map(item => small-if(of, item))),
  Facts: of => block(below: 1.2em, facts(of.pairs)),
  Table: of => block(breakable: false, table(
    columns: (1fr,) + of.header.slice(1).map(_ => calc.min(43mm, 90mm / (of.header.len() - 1))),
    align: (x, _) => if x == 0 { left } else { right },
    stroke: (_, y) => (bottom: if y == 0 { 0.7pt + muted } else { 0.4pt + rule }),
    inset: (x: 0pt, y: 3.5pt),
    table.header(..of.header.map(cell => text(weight: "semibold", cell))),
    ..of.rows.flatten().map(cell => if cell.starts-with("not ") { text(fill: muted, cell) } else { cell }),
  )),
  Cards: of => grid(
    columns: (1fr,) * if of.cards.len() == 3 { 3 } else { calc.min(2, of.cards.len()) },
    inset: 9pt, gutter: 8pt, stroke: 0.6pt + rule,
    ..of.cards.map(each => grid.cell(breakable: false, card(each, wide: of.cards.len() == 1))),
  ),
  Picture: of => image(bytes(of.svg), format: "svg", width: 100%, alt: of.description),
  Signed: of => block(breakable: false, width: 100%, inset: (left: 9pt, y: 2pt), stroke: (left: 2pt + accent), {
    text(size: 11.5pt, weight: "semibold", isolated(of.name))
    for detail in of.details { linebreak() + detail }
  }),
)

#facts(report.facts)
#notices(report)
#for each in report.blocks { layouts.at(each.kind)(each) }

#let letter((name, filled)) = sym.wj + box(
  inset: (x: 2.5pt), outset: (y: 2pt), radius: 2pt, stroke: 0.5pt + accent, fill: if filled { accent },
  text(font: report.fonts, size: 7pt, weight: "semibold", fill: if filled { white } else { accent }, name),
)

#for (number, transcript) in report.transcripts.enumerate() {
  // On pages of its own, so that it can be left out of what is passed on.
  if number == 0 { pagebreak() }
  heading(transcript.title)
  block(sticky: true, hint(transcript.legend))
  show: speech.with(report)
  for line in transcript.lines {
    par(hanging-indent: 13mm, spacing: 0.7em, {
      box(width: 13mm, text(font: report.fonts, hint(line.time)))
      set text(fill: muted) if line.is_other
      if line.is_other { emph("Other speaker: ") }
      line.runs.map(((words, letters)) => words + letters.map(each => sym.space.nobreak.narrow + letter(each)).join()).join(" ")
    })
  }
}
