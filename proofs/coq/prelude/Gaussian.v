(** The standard normal distribution function Phi: its derivative, its symmetry, and its supremum.

    That the supremum is 1 is the Gaussian integral. It follows from the identity
      PI Phi(x) (1 - Phi(x)) = the integral over 0 <= t <= 1 of exp (- x^2 (1 + t^2) / 2) / (1 + t^2),
    whose two sides have the same derivative, and whose right side is positive and vanishes as x grows. *)

From Coq Require Import Reals Lra.
Local Open Scope R_scope.

(** * Calculus *)

(** A continuous function is integrable between any two points, in either order. *)
Lemma continuous_integrable {f} : continuity f -> forall a b, Riemann_integrable f a b.
Proof.
  intros continuous a b.
  destruct (Rle_dec a b); [| apply RiemannInt_P1]; apply continuity_implies_RiemannInt; auto; lra.
Qed.

(** The Riemann integral of a continuous function from 0 to x. *)
Definition integral f (continuous : continuity f) (x : R) : R := RiemannInt (continuous_integrable continuous 0 x).

(** An integral from 0 to 0 vanishes. *)
Lemma integral_0 f continuous : integral f continuous 0 = 0.
Proof. apply RiemannInt_P9. Qed.

(** The fundamental theorem of calculus, which the standard library has on a bounded interval. *)
Lemma integral_derivative f continuous x : derivable_pt_lim (integral f continuous) x (f x).
Proof.
  assert (ordered : x - 1 <= x + 1) by lra.
  pose (local := primitive ordered (FTC_P1 ordered (fun y _ => continuous y))).
  apply (derivable_pt_lim_locally_ext (fun y => integral f continuous (x - 1) + local y) _ x (x - 1) (x + 1)).
  - lra.
  - intros y near. unfold local, primitive.
    destruct (Rle_dec (x - 1) y); [destruct (Rle_dec y (x + 1)) |]; [apply RiemannInt_P26 | lra | lra].
  - rewrite <- (Rplus_0_l (f x)).
    apply (derivable_pt_lim_plus (fct_cte _) local); [apply derivable_pt_lim_const | apply RiemannInt_P28; lra].
Qed.

(** The derivatives of named functions, which the tactics below look up. *)
Create HintDb derivatives.
#[local] Hint Resolve integral_derivative derivable_pt_lim_atan : derivatives.

(** Computes a derivative by the sum, product and chain rules. *)
#[local] Ltac apply_rules :=
  cbv beta;
  lazymatch goal with
  | |- derivable_pt_lim (fun _ => ?c) _ _ => apply (derivable_pt_lim_const c)
  | |- derivable_pt_lim (fun x => x) _ _ => apply derivable_pt_lim_id
  | |- derivable_pt_lim (fun x => - @?f x) _ _ => eapply (derivable_pt_lim_opp f); apply_rules
  | |- derivable_pt_lim (fun x => @?f x + @?g x) _ _ => eapply (derivable_pt_lim_plus f g); apply_rules
  | |- derivable_pt_lim (fun x => @?f x - @?g x) _ _ => eapply (derivable_pt_lim_minus f g); apply_rules
  | |- derivable_pt_lim (fun x => @?f x * @?g x) _ _ => eapply (derivable_pt_lim_mult f g); apply_rules
  | |- derivable_pt_lim (fun x => ?f (@?g x)) _ _ =>
      eapply (derivable_pt_lim_comp g f); [apply_rules | solve [eauto with derivatives]]
  end.

(** Reduces a claim about a derivative to an equation between the computed value and the claimed one. *)
#[local] Ltac differentiate := eapply eq_ind; [apply_rules | cbv beta].

(** A function whose derivative vanishes is constant. *)
Lemma zero_derivative f : (forall x, derivable_pt_lim f x 0) -> forall x, f x = f 0.
Proof.
  intros flat x. exact (null_derivative_1 f (fun y => exist _ 0 (flat y)) (fun _ => eq_refl) x 0).
Qed.

(** A function between two others that touch at x has their common derivative there. *)
Lemma squeezed_derivative f below above x l :
  (forall y, below y <= f y <= above y) -> below x = above x ->
  derivable_pt_lim below x l -> derivable_pt_lim above x l -> derivable_pt_lim f x l.
Proof.
  intros between touch below_slope above_slope eps positive.
  destruct (below_slope eps positive) as [d1 below_close], (above_slope eps positive) as [d2 above_close].
  exists (mkposreal _ (Rmin_stable_in_posreal d1 d2)). intros h nonzero small.
  apply Rmin_Rgt in small as [small1 small2].
  destruct (Rabs_def2 _ _ (below_close h nonzero small1)), (Rabs_def2 _ _ (above_close h nonzero small2)).
  destruct (between x), (between (x + h)).
  unfold Rdiv in *. apply Rabs_def1; destruct (Rle_dec 0 (/ h)); nra.
Qed.

(** The exponential preserves order. *)
Lemma exp_monotone p q : p <= q -> exp p <= exp q.
Proof. intros [less | ->]; [left; apply exp_increasing, less | apply Rle_refl]. Qed.

(** The exponential lies above its tangents. *)
Lemma exp_above_tangent p q : exp p + (q - p) * exp p <= exp q.
Proof.
  replace (exp q) with (exp (q - p) * exp p) by (rewrite <- exp_plus; f_equal; ring).
  pose proof (exp_ineq1_le (q - p)). pose proof (exp_pos p). nra.
Qed.

(** To the left of 0, it exceeds a tangent by at most the square of the step. *)
Lemma exp_near_tangent p q : p <= 0 -> q <= 0 -> exp q - exp p - (q - p) * exp p <= (q - p) * (q - p).
Proof.
  intros p_small%exp_monotone q_small%exp_monotone. rewrite exp_0 in p_small, q_small.
  pose proof (exp_above_tangent p q). pose proof (exp_above_tangent q p).
  apply Rle_trans with ((q - p) * (exp q - exp p)); [lra |].
  destruct (Rle_dec p q).
  - assert (exp q - exp p <= q - p) by nra. nra.
  - assert (q - p <= exp q - exp p) by nra. nra.
Qed.

(** * The distribution function *)

(** The density of the standard normal distribution. *)
Definition normal_density (x : R) : R := exp (-1 / 2 * (x * x)) * / sqrt (2 * PI).

(** The density is continuous, so it has an integral. *)
Lemma normal_density_continuous : continuity normal_density.
Proof. unfold normal_density. reg. Qed.

(** The standard normal distribution function. *)
Definition Phi (x : R) : R := 1 / 2 + integral normal_density normal_density_continuous x.

(** The median is 0. *)
Lemma Phi_0 : Phi 0 = 1 / 2.
Proof. unfold Phi. rewrite integral_0. ring. Qed.

(** The derivative of Phi is the density. *)
Theorem Phi_derivative : forall x, derivable_pt_lim Phi x (normal_density x).
Proof. intro x. unfold Phi. differentiate. ring. Qed.
#[local] Hint Resolve Phi_derivative : derivatives.

(** The distribution is symmetric about 0. *)
Theorem Phi_symmetric : forall x, Phi x + Phi (- x) = 1.
Proof.
  intro x. rewrite (zero_derivative (fun y => Phi y + Phi (- y))).
  - rewrite Ropp_0, Phi_0. lra.
  - intro y. differentiate. unfold normal_density. rewrite Rmult_opp_opp. ring.
Qed.

(** * The Gaussian integral *)

(** The density of two independent normals at (x, x t), but for its constant factor. *)
Definition bell (x t : R) : R := exp (-1 / 2 * (x * x) * (1 + t * t)).

(** It is continuous in t. *)
Lemma bell_continuous x : continuity (bell x).
Proof. unfold bell. reg. Qed.

(** So is the integrand of the identity. *)
Lemma damped_bell_continuous x : continuity (fun t => bell x t / (1 + t * t)).
Proof. apply (continuity_div (bell x)); [apply bell_continuous | reg | intro; nra]. Qed.

(** The right side of the identity, which is 2 PI times Owen's function T(x, 1). *)
Definition owen (x : R) : R := integral _ (damped_bell_continuous x) 1.

(** The substitution u = x t turns the integral of the bell into that of the density. *)
Lemma bell_integral x : x * integral _ (bell_continuous x) 1 = 2 * PI * normal_density x * (Phi x - 1 / 2).
Proof.
  pose (f t := x * integral _ (bell_continuous x) t - 2 * PI * normal_density x * Phi (x * t)).
  enough (ends : f 1 = f 0) by (unfold f in ends; rewrite integral_0, Rmult_1_r, !Rmult_0_r, Phi_0 in ends; lra).
  apply zero_derivative. intro t. unfold f. differentiate.
  replace (bell x t) with (exp (-1 / 2 * (x * x)) * exp (-1 / 2 * (x * t * (x * t))))
    by (unfold bell; rewrite <- exp_plus; f_equal; ring).
  pose proof PI_RGT_0. rewrite <- (sqrt_sqrt (2 * PI)) by lra.
  unfold normal_density. field. apply Rgt_not_eq, sqrt_lt_R0. lra.
Qed.

(** As a function of - x^2 / 2, the integrand lies above its tangent, and near it. *)
Lemma damped_bell_near_tangent x y t :
  let step := -1 / 2 * (y * y - x * x) in
  0 < t < 1 -> 0 <= (bell y t - bell x t) / (1 + t * t) - step * bell x t <= 2 * (step * step).
Proof.
  intros step inside. unfold bell.
  assert (weight : 1 <= 1 + t * t <= 2) by nra. set (w := 1 + t * t) in *.
  set (p := -1 / 2 * (x * x) * w). set (q := -1 / 2 * (y * y) * w).
  assert (near : exp q - exp p - (q - p) * exp p <= (q - p) * (q - p)) by (apply exp_near_tangent; unfold p, q; nra).
  pose proof (exp_above_tangent p q) as above.
  replace (q - p) with (step * w) in near, above by (unfold p, q, step; ring).
  set (error := (exp q - exp p) / w - step * exp p).
  assert (error * w = exp q - exp p - step * w * exp p) by (unfold error; field; lra).
  assert (error <= step * step * w) by nra.
  split; nra.
Qed.

(** The same bounds hold for the integral, by the mean value theorem in t. *)
Lemma owen_near_tangent x y :
  let step := -1 / 2 * (y * y - x * x) in
  0 <= owen y - owen x - step * integral _ (bell_continuous x) 1 <= 2 * (step * step).
Proof.
  intro step.
  pose (f t := integral _ (damped_bell_continuous y) t - integral _ (damped_bell_continuous x) t
               - step * integral _ (bell_continuous x) t).
  destruct (MVT_cor2 f (fun t => (bell y t - bell x t) / (1 + t * t) - step * bell x t) 0 1) as (t & mean & inside).
  - lra.
  - intros t _. unfold f. differentiate. field. nra.
  - unfold f in mean. rewrite !integral_0 in mean. fold (owen x) (owen y) in mean.
    destruct (damped_bell_near_tangent x y t inside). unfold step in *. lra.
Qed.

(** Hence owen may be differentiated under the integral sign. *)
Lemma owen_derivative x : derivable_pt_lim owen x (- (2 * PI * normal_density x * (Phi x - 1 / 2))).
Proof.
  rewrite <- bell_integral.
  pose (step y := -1 / 2 * (y * y - x * x)).
  pose (tangent y := owen x + step y * integral _ (bell_continuous x) 1).
  apply (squeezed_derivative owen tangent (fun y => tangent y + 2 * (step y * step y))); unfold tangent, step.
  - intro y. destruct (owen_near_tangent x y). lra.
  - ring.
  - differentiate. field.
  - differentiate. field.
Qed.
#[local] Hint Resolve owen_derivative : derivatives.

(** At 0 the integrand is the derivative of the arctangent. *)
Lemma owen_0 : owen 0 = PI / 4.
Proof.
  pose (f t := integral _ (damped_bell_continuous 0) t - atan t).
  enough (ends : f 1 = f 0) by (unfold f in ends; rewrite integral_0, atan_0, atan_1 in ends; unfold owen; lra).
  apply zero_derivative. intro t. unfold f. differentiate.
  unfold bell. rewrite !Rmult_0_r, !Rmult_0_l, exp_0. field. nra.
Qed.

(** The identity: its two sides agree at 0 and have the same derivative. *)
Lemma owen_identity x : PI * (Phi x * (1 - Phi x)) = owen x.
Proof.
  apply Rminus_diag_uniq. rewrite (zero_derivative (fun y => PI * (Phi y * (1 - Phi y)) - owen y)).
  - rewrite Phi_0, owen_0. field.
  - intro y. differentiate. field.
Qed.

(** By the mean value theorem, owen lies between the bounds of its integrand. *)
Lemma owen_bounds x : 0 < owen x <= exp (-1 / 2 * (x * x)).
Proof.
  destruct (MVT_cor2 _ _ 0 1 Rlt_0_1 (fun t _ => integral_derivative _ (damped_bell_continuous x) t)) as (t & mean & _).
  rewrite integral_0 in mean. fold (owen x) in mean.
  assert (scaled : owen x * (1 + t * t) = bell x t) by (rewrite !Rminus_0_r in mean; rewrite mean; field; nra).
  assert (0 < bell x t) by apply exp_pos.
  assert (bell x t <= exp (-1 / 2 * (x * x))) by (apply exp_monotone; nra).
  split; nra.
Qed.

(** So owen takes arbitrarily small values. *)
Lemma owen_vanishes eps : 0 < eps -> exists x, owen x < eps.
Proof.
  intro positive. pose (x := 1 + Rabs (ln eps)). exists x.
  apply Rle_lt_trans with (exp (-1 / 2 * (x * x))); [apply owen_bounds |].
  rewrite <- (exp_ln eps positive). apply exp_increasing.
  unfold x, Rabs. destruct (Rcase_abs (ln eps)); nra.
Qed.

(** The supremum of Phi is 1. *)
Theorem Phi_least_upper_bound : forall c, (forall x, Phi x <= c) <-> 1 <= c.
Proof.
  intro c. pose proof PI_RGT_0. split.
  - intro bound. apply Rnot_lt_le. intro short.
    destruct (owen_vanishes (PI * ((1 - c) * (1 - c)))) as [x small]; [apply Rmult_lt_0_compat; nra |].
    rewrite <- owen_identity in small. apply Rmult_lt_reg_l in small; [| assumption].
    pose proof (bound x). pose proof (bound (- x)). pose proof (Phi_symmetric x). nra.
  - intros large x. destruct (owen_bounds x) as [positive _]. rewrite <- owen_identity in positive.
    assert (0 < Phi x * (1 - Phi x)) by nra. nra.
Qed.
