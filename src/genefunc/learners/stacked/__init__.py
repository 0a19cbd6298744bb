"""The default method: leave-one-out components, combined by one neural net for all terms.

The kernel of the ridge sums powers of each view's cosine, with weights that maximise a Gaussian
process's likelihood. The neural net learns from terms of all sizes, with negatives drawn the more
often the harder they are. Each score then becomes the mean of two repairs, capped by its ancestors
and lifted by its descendants, and a rising map calibrates it.

An annotated gene's own labels are kept out at every step:

- In training, its components are exact leave-one-out values, counts included.
- In scoring, its annotations vote from the place of a stand-in, a random gene with other data.
  Were they simply dropped, a term's positives would have one voter fewer than all other genes.
- Its kernel weights are learned on the other half of the genes.
- It is scored by the neural net that did not see its fold. Tied genes share a fold.
- The calibration is fitted to out-of-fold scores, and changes no order.

The stored model holds each half's inverse kernel, rounded to about a byte for a pair of annotated
genes. The back-test and the evidence load it. In a very large study the genes are halved along
their main axis into `regions`, and the neural nets learn from the two outermost.
"""
