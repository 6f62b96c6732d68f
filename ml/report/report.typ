// The layout of a stuttering report. Its text comes as JSON from pdf.py, and is never evaluated.
#import "style.typ": *
#let report = json(bytes(sys.inputs.report))

#show: sheets.with(report, is-draft: not report.is_signed, is-synthetic: report.is_synthetic, born: report.born)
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
    if of.percent == none [Not measured] else [
      #text(size: 21pt, weight: "semibold", of.percent) #box[of syllables stuttered]
    ]
    block(above: 0.8em, hint[#of.share \ #of.worst])
  }
  let severity = {
    if of.scale != none { scale(of.scale) }
    par[#if of.place != "" [#text(weight: "semibold", of.place) ]#hint(of.reason)]
  }
  if wide { grid(columns: (1fr, 1fr), gutter: 20pt, headline, severity) } else { headline + severity }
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

#facts(if report.born != "" { (("Date of birth", report.born),) } + report.facts)
#notices(report)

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

#method(report)

#let letter((name, filled)) = sym.wj + box(
  inset: (x: 2.5pt), outset: (y: 2pt), radius: 2pt, stroke: 0.5pt + accent, fill: if filled { accent },
  text(font: report.fonts, size: 7pt, weight: "semibold", fill: if filled { white } else { accent }, name),
)

#for (number, transcript) in report.transcripts.enumerate() {
  // On pages of its own, so that it can be left out of what is passed on.
  if number == 0 { pagebreak() }
  heading("Transcript: " + transcript.title)
  block(sticky: true, hint(report.legend))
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
