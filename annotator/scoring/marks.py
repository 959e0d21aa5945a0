from annotator.scoring.evaluation import share as share
