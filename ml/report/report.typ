// The layout of every PDF. Its text comes as JSON from pdf.py, and is never evaluated.
#let report = json(bytes(sys.inputs.report))

#let ink = rgb("#1c2a30")
#let muted = rgb("#54646b")
#let rule = rgb("#d5dcdc")
#let accent = rgb("#14606b")
#let draft = rgb("#6b4a00")

#let hint(body) = text(size: 8.5pt, fill: muted, body)
// Keeps a right-to-left name from reordering the words and figures beside it.
#let isolated(name) = "\u{2068}" + name + "\u{2069}"
#let stamp(word) = box(
  stroke: 0.8pt + draft, radius: 2pt, inset: (x: 5pt, y: 3pt), baseline: 3pt,
  text(size: 8.5pt, weight: "bold", fill: draft, word),
)

// The title names no patient, since mail programs and browsers show and keep it.
#set document(title: if report.is_signed { report.title } else { "DRAFT " + report.title })
#set text(font: report.fonts, size: 9.5pt, fill: ink, lang: "en", region: "gb")
#set par(leading: 0.6em, spacing: 0.95em)
#set list(indent: 0pt, spacing: 0.6em)
#set page(
  paper: "a4",
  margin: (x: 19mm, top: 24mm, bottom: 23mm),
  header: grid(
    columns: (1fr, auto), column-gutter: 8pt, align: bottom,
    text(weight: "semibold", fill: accent, report.clinic),
    {
      if report.is_synthetic { stamp("SYNTHETIC") }
      if not report.is_signed { h(4pt); stamp("DRAFT") }
    },
  ),
  footer: hint(grid(
    columns: (1fr, auto), column-gutter: 12pt,
    isolated(report.subject) + if report.born != "" { ", born " + report.born },
    context [Confidential · Printed #report.printed · Page #counter(page).display("1 of 1", both: true)],
  )),
  background: if not report.is_signed {
    rotate(-40deg, text(size: 130pt, weight: "bold", fill: rgb("#f1ede2"), "DRAFT"))
  },
)
#show heading.where(level: 1): set text(size: 11.5pt, weight: "semibold", fill: accent)
#show heading.where(level: 1): set block(above: 1.6em, below: 0.8em)
#show heading.where(level: 2): set text(size: 9.5pt, weight: "semibold")
#show heading.where(level: 2): set block(above: 1.5em, below: 0.9em)
#show " %SS": sym.space.nobreak + "%SS"
// A long address or file name must break, or it would run off the page.
#show regex("[!-~]{40,}"): run => run.text.clusters().join(sym.zws)

#let scale(of) = block(width: 100%, height: 25pt, {
  let at(value) = value / of.end * 100%
  let (low, high) = of.interval
  place(dy: 6pt, line(length: 100%, stroke: 0.8pt + rule))
  place(dx: at(low), dy: 6pt, line(length: at(high - low), stroke: 5pt + rgb("#9cc3c8")))
  place(dx: at(of.threshold), line(angle: 90deg, length: 13pt, stroke: 0.8pt + ink))
  place(dx: at(of.value) - 4pt, dy: 2pt, circle(radius: 4pt, fill: accent))
  place(dy: 17pt, hint("0"))
  place(dx: at(of.threshold) - 2.4pt, dy: 17pt, hint(str(of.threshold)))
  place(right, dy: 17pt, hint(str(of.end) + " %SS"))
})

#let card(of, wide: false) = {
  let headline = {
    block(below: 0.9em, text(weight: "semibold", of.title))
    if of.percent == none [Not measured] else [
      #text(size: 21pt, weight: "semibold", of.percent) #box[of syllables stuttered]
    ]
    block(above: 0.8em, hint[#of.share \ #of.worst])
  }
  let standing = {
    if of.scale != none { scale(of.scale) }
    par[#text(weight: "semibold", of.place) #hint(of.reason)]
  }
  if wide { grid(columns: (1fr, 1fr), gutter: 20pt, headline, standing) } else { headline + standing }
}

#let figures(name, columns, rows, headed) = block(breakable: false, {
  table(
    columns: (1fr,) + columns.map(_ => if headed { calc.min(43mm, 90mm / columns.len()) } else { auto }),
    align: (x, _) => if x == 0 { left } else { right },
    stroke: (_, y) => (bottom: if y == 0 { 0.7pt + muted } else { 0.4pt + rule }),
    inset: (x: 0pt, y: 4pt),
    table.header(..(name, ..columns.map(c => if headed { c } else { "" })).map(c => text(weight: "semibold", c))),
    ..rows.flatten().map(cell => if cell.starts-with("not ") { text(fill: muted, cell) } else { cell }),
  )
})

#let facts(pairs) = grid(
  columns: (1fr,) * 3, column-gutter: 12pt, row-gutter: 10pt,
  ..pairs.map(((name, value)) => [#hint(isolated(name)) \ #isolated(value)]),
)

#text(size: 11.5pt, fill: muted, report.title)
#block(above: 0.9em, below: 1.3em, text(size: 19pt, weight: "semibold", isolated(report.subject)))
#facts(if report.born != "" { (("Date of birth", report.born),) } + report.facts)

#for notice in report.notices {
  block(width: 100%, above: 1.2em, inset: 8pt, radius: 3pt, fill: rgb("#fdf5de"), stroke: 0.6pt + rgb("#e3c877"), text(fill: draft, notice))
}

#for section in report.sections {
  heading(section.title)
  if section.change != "" { block(sticky: true, section.change) }
  let alone = section.cards.len() == 1
  grid(
    columns: (1fr,) * if section.cards.len() == 3 { 3 } else { calc.min(2, section.cards.len()) },
    inset: 9pt, gutter: 8pt, stroke: 0.6pt + rule,
    ..section.cards.map(of => grid.cell(breakable: false, card(of, wide: alone))),
  )
}
#list(..report.remarks.map(hint))

#if report.assessments.len() > 0 [= Clinician's assessment]
#for assessment in report.assessments {
  if report.signatures.len() > 1 { heading(level: 2, assessment.title) }
  if assessment.facts.len() > 0 { block(below: 1.2em, facts(assessment.facts)) }
  for paragraph in assessment.paragraphs {
    set text(dir: if paragraph.is_rtl { rtl } else { ltr })
    block(width: 100%, par(paragraph.text))
  }
}

#if report.chart != "" [
  = Stuttered syllables over time
  #image(bytes(report.chart), format: "svg", width: 100%, alt: "A chart of %SS over time")
  #hint(enum(..report.chart_notes))
]

= Signature
#for signature in report.signatures {
  block(breakable: false, width: 100%, inset: (left: 9pt, y: 2pt), stroke: (left: 2pt + if signature.name == none { rule } else { accent }))[
    #if signature.name == none [*Not signed*] else { text(size: 11.5pt, weight: "semibold", isolated(signature.name)) }
    #h(6pt) #hint(signature.title)
    #for detail in signature.details [\ #detail]
  ]
}

#for section in report.sections {
  heading(section.detail_title)
  let headed = section.columns.len() > 1
  let tables = (
    figures("Measures", section.columns, section.measures, headed),
    figures("Events by kind", section.columns, section.kinds, headed),
  )
  if headed { tables.join() } else { grid(columns: (1fr, 1fr), gutter: 20pt, ..tables) }
  if section.signs.len() > 0 {
    figures("Yairi and Seery’s signs in preschool children", section.sign_columns, section.signs, headed)
  }
}

= Method
#for paragraph in report.method { par(text(size: 8.5pt, paragraph)) }
#if report.models != "" { par(text(size: 7.5pt, fill: muted, "Models: " + report.models)) }

#let letter((name, filled)) = sym.wj + box(
  inset: (x: 2.5pt), outset: (y: 2pt), radius: 2pt, stroke: 0.5pt + accent, fill: if filled { accent },
  text(font: report.fonts, size: 7pt, weight: "semibold", fill: if filled { white } else { accent }, name),
)

#for (number, transcript) in report.transcripts.enumerate() {
  // On pages of its own, so that it can be left out of what is passed on.
  if number == 0 { pagebreak() }
  heading("Transcript: " + transcript.title)
  block(sticky: true, hint(report.legend))
  // In a serif face, "I I I" does not read as three bars.
  set text(font: ("Libertinus Serif", ..report.fonts), size: 11.5pt)
  for line in transcript.lines {
    par(hanging-indent: 13mm, spacing: 0.7em, {
      box(width: 13mm, text(font: report.fonts, hint(line.time)))
      set text(fill: muted) if line.is_other
      if line.is_other { emph("Other speaker: ") }
      line.runs.map(((words, letters)) => words + letters.map(each => sym.space.nobreak.narrow + letter(each)).join()).join(" ")
    })
  }
}
