"""Answers that the tests of marking share."""

from gridworld_lab.model import check, load, solve
from gridworld_lab.model.marking import Marker, Rules

# Russell and Norvig's values and policy for the 4 × 3 world.
BOOK = load("four-by-three-3rd")
RIGHT = {
    "csv": "0.812,0.868,0.918,1\n0.762,,0.660,-1\n0.705,0.655,0.611,0.388\n",
    "decimal commas": "0,812;0,868;0,918;1\r\n0,762;#;0,66;−1\r\n0,705;0,655;0,611;0,388",
    "spaced decimal commas": "0,81 0,87 0,92 1\n0,76 0 0,66 -1\n0,71 0,66 0,61 0,39",
    "one column of decimal commas": "0,812\n0,868\n0,918\n1\n0,762\n0\n0,66\n-1\n0,705\n0,655\n0,611\n0,388",
    "pandas": ",0,1,2,3\n0,0.812,0.868,0.918,1\n1,0.762,,0.66,-1\n2,0.705,0.655,0.611,0.388",
    "headers and a title": "Homework 2\n\na,b,c,d\n0.812,0.868,0.918,1\n0.762,nan,0.66,-1\n0.705,0.655,0.611,0.388",
    "long": "state,value\n0,.812\n1,.868\n2,.918\n4,.762\n6,.66\n8,.705\n9,.655\n10,.611\n11,.388",
    "remarks": "s,V,Notes\n0,.812,top\n1,.868,\n2,.918,\n4,.762,\n6,.66,?\n8,.705,\n9,.655,\n10,.611,\n11,.388,",
    "print-out": "V = [[ 0.812  0.868  0.918  1.   ]\n [ 0.762  0.     0.66  -1.   ]\n [ 0.705  0.655  0.611  0.388]]",
    "repr": "array([8.12e-01, 8.68e-01, 9.18e-01, 1.00e+00, 7.62e-01, nan, 6.60e-01,\n"
    " -1.00e+00, 7.05e-01, 6.55e-01, 6.11e-01, 3.88e-01], dtype=float32)",
    "json": '{"values": [[0.81, 0.87, 0.92, 1], [0.76, null, 0.66, -1], [0.71, 0.66, 0.61, 0.39]]}',
    "labelled lines": "V(1,3) = .812\nV(2,3) = .868\nV(3,3) = .918\nV(1,2) = .762\nV(3,2) = .66\n"
    "V(1,1) = .705\nV(2,1) = .655\nV(3,1) = .611\nV(4,1) = .388",
    "x and y": "value,x,y\n.812,1,3\n.868,2,3\n.918,3,3\n.762,1,2\n.66,3,2\n.705,1,1\n.655,2,1\n.611,3,1\n.388,4,1",
    "python dict": "{0: .812, 1: .868, 2: .918, 4: np.float64(0.762), 6: .66, 8: .705, 9: .655, 10: .611, 11: .388}",
    "backwards": "11,.388\n10,.611\n9,.655\n8,.705\n6,.66\n4,.762\n2,.918\n1,.868\n0,.812",
    "a gap for the wall": "0.81 0.87 0.92 1\n0.76      0.66 -1\n0.71 0.66 0.61 0.39",
    "arrows": "→→→G\n↑#↑H\n↑←←←",
    "ascii arrows": "> > > .\n^ # ^ .\n^ < < <",
    "words": "Right,Right,Right,\nUp,,Up,\nUp,Left,Left,Left",
    "letters, flat": "R R R - U - U - U L L L",
    "compass": "[['E' 'E' 'E' 'x']\n ['N' '#' 'N' 'x']\n ['N' 'W' 'W' 'W']]",
    "numbers": "[1 1 1 0 0 0 0 0 0 3 3 3]",
}


def marked(tmp_path, text, world=BOOK, **options):
    (tmp_path / "answer.txt").write_bytes(text if isinstance(text, bytes) else text.encode("utf-8-sig"))
    return check(world, tmp_path / "answer.txt", **options)


def all_marks(world, content, name="answer", **rules):
    """The kind and the verdict of each answer in a text, or in a file's bytes."""
    return [(mark.kind, mark.verdict) for mark in Marker(solve(world), Rules(**rules)).mark(name, content)]
