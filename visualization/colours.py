"""The colours that figures and the page share. Both sets were made for colour-blind readers."""

# Okabe and Ito's, ordered by their contrast on white.
DISTINCT = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
CURVE_COLOURS = (*DISTINCT, "#000000", "#999999")
# Their yellow, and then five of Paul Tol's.
STATE_COLOURS = (*DISTINCT, "#f0e442", "#332288", "#882255", "#999933", "#44aa99", "#661100")
