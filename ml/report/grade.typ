// The layout of a candidate's result. Its text comes as JSON from grade_pdf.py, and is never evaluated.
#import "style.typ": *
#let report = json(bytes(sys.inputs.report))
#let is-draft = report.assessor_grade == none

#show: sheets.with(report, is-draft: is-draft)

#let scale(level) = block(width: 100%, {
  set text(size: 8.5pt, fill: muted)
  grid(
    columns: report.levels.map(_ => 1fr), align: center, column-gutter: 0pt, inset: (y: 4pt),
    ..report.bands.map(((name, span)) => grid.cell(colspan: span, stroke: (x: 0.6pt + rule), name)),
    grid.cell(colspan: report.levels.len(), block(width: 100%, height: 8pt, {
      place(dy: 4pt, line(length: 100%, stroke: 0.8pt + rule))
      if level.interval != none {
        let (low, high) = level.interval
        place(left, dx: low * 100%, dy: 4pt, line(length: (high - low) * 100%, stroke: interval))
      }
      place(left, dx: level.at * 100% - 4pt, circle(radius: 4pt, stroke: 1.2pt + accent, fill: if is-draft { white } else { accent }))
    })),
    ..report.levels,
  )
})

#facts(report.facts, columns: (2fr,) + (1fr,) * 3)
#notices(report)

= Level
#block(width: 100%, inset: 10pt, stroke: 0.6pt + rule, grid(
  columns: (1fr, 1fr), gutter: 16pt, align: horizon,
  block(below: 0.9em, text(size: 16pt, weight: "semibold", report.level.headline)) + hint(report.level.notes.join(linebreak())),
  if report.level.at != none { scale(report.level) },
))

= The software's scores, out of 10
#grid(
  columns: report.scores.map(_ => 1fr), gutter: 8pt, inset: 9pt, stroke: 0.6pt + rule,
  ..report.scores.map(score => {
    block(below: 0.8em, hint(score.name))
    if score.interval == none { emph(score.value) } else {
      block(below: 0.8em, text(size: 16pt, weight: "semibold", score.value))
      hint(score.interval)
    }
  }),
)

= Assessor
#block(width: 100%, inset: (left: 9pt, y: 2pt), stroke: (left: 2pt + if is-draft { rule } else { accent }), {
  if is-draft [*Not confirmed*] else {
    par(text(size: 11.5pt, weight: "semibold", isolated(report.assessor_grade.name)) + linebreak() + report.assessor_grade.act)
    for line in report.assessor_grade.comment { par(isolated(line)) }
  }
})

= Method
#for paragraph in report.method { par(text(size: 8.5pt, paragraph)) }
#if report.models != "" { par(text(size: 7.5pt, fill: muted, "Models: " + report.models)) }

// On pages of their own, so that they can be left out of what is passed on.
#pagebreak()
#hint[The words are as the software heard them. #report.feedback_limits]
#for (index, answer) in report.answers.enumerate() {
  if index == 0 or report.answers.at(index - 1).section != answer.section { heading(answer.section) }
  block(sticky: true, above: 1.5em, below: 0.9em, {
    text(weight: "semibold", str(index + 1) + ". " + answer.question)
    for flag in answer.flags { h(6pt) + stamp(flag) }
    if answer.scores.len() > 0 { linebreak() + hint(answer.scores.join(" · ")) }
  })
  if answer.words.len() > 0 {
    show: speech.with(report)
    par(answer.words.map(((word, is-noted)) => if is-noted { underline(stroke: 1pt + accent, offset: 2pt, word) } else { word }).join(" "))
  }
  list(..answer.feedback.map(((kind, message)) => hint(kind + ": ") + message))
}
