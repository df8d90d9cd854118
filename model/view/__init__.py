"""What is on show, apart from the world itself.

| module | job |
| --- | --- |
| `view`, `settings` | the `View`: every choice that the user has made, as one immutable value |
| `saving`, `as_json`, `changing` | a `View` to and from JSON; its odd fields there; how two views differ |
| `showing` | what a tab asks to have shown |
| `episode`, `episode_text`, `episode_table` | the Rollout tab's episode, its words and its table |
| `crowd`, `sample`, `episode_list` | the like for Crowd and Episodes |
| `iteration`, `variation`, `comparing` | for Iterate, Vary and Compare |
| `learning`, `learning_*`, `learner_*` | for Learn |
| `driving`, `given_episodes`, `tuning` | a learner driven by hand; typed episodes; the chart of a study |
| `explaining`, `q_bars` | the inspector's backup, and its bars |
| `posing`, `standing` | a question as it is put to a student; how the answer stands |
| `watched`, `spoken` | a watched file's figures; a cell in words, for a screen reader |
| `plot`, `listing` | charts and tables, as data |
| `plot_picture`, `plot_legend` | a chart as shapes |
| `hiding` | takes the hidden answers out of figures |
| `display` | a world, its solution, a `View` and a `Showing` become all that the window shows |
| `still`, `workings` | all of that for a saved `View`, with no window; and the long work that it rests on |
"""
